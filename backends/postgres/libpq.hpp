#pragma once

#include <libpq-fe.h>

namespace freshet::postgres {

// libpq's functions, less their prefix. Linking to it would have every start load its twenty
// libraries, which takes longer than opening a SQLite file.
class Libpq {
  static void* load();
  void* find(const char* name) const;

  // First, since the members below need it. It is never unloaded.
  void* library_ = load();

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define FRESHET_LIBPQ_FUNCTION(name) \
  decltype(&PQ##name) name = reinterpret_cast<decltype(&PQ##name)>(find("PQ" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  FRESHET_LIBPQ_FUNCTION(clear);
  FRESHET_LIBPQ_FUNCTION(connectdb);
  FRESHET_LIBPQ_FUNCTION(conninfoFree);
  FRESHET_LIBPQ_FUNCTION(conninfoParse);
  FRESHET_LIBPQ_FUNCTION(consumeInput);
  FRESHET_LIBPQ_FUNCTION(enterPipelineMode);
  FRESHET_LIBPQ_FUNCTION(errorMessage);
  FRESHET_LIBPQ_FUNCTION(escapeLiteral);
  FRESHET_LIBPQ_FUNCTION(exitPipelineMode);
  FRESHET_LIBPQ_FUNCTION(finish);
  FRESHET_LIBPQ_FUNCTION(flush);
  FRESHET_LIBPQ_FUNCTION(freemem);
  FRESHET_LIBPQ_FUNCTION(getResult);
  FRESHET_LIBPQ_FUNCTION(getisnull);
  FRESHET_LIBPQ_FUNCTION(getlength);
  FRESHET_LIBPQ_FUNCTION(getvalue);
  FRESHET_LIBPQ_FUNCTION(isBusy);
  FRESHET_LIBPQ_FUNCTION(ntuples);
  FRESHET_LIBPQ_FUNCTION(pipelineSync);
  FRESHET_LIBPQ_FUNCTION(resultErrorField);
  FRESHET_LIBPQ_FUNCTION(resultErrorMessage);
  FRESHET_LIBPQ_FUNCTION(resultStatus);
  FRESHET_LIBPQ_FUNCTION(sendPrepare);
  FRESHET_LIBPQ_FUNCTION(sendQuery);
  FRESHET_LIBPQ_FUNCTION(sendQueryPrepared);
  FRESHET_LIBPQ_FUNCTION(setNoticeProcessor);
  FRESHET_LIBPQ_FUNCTION(setnonblocking);
  FRESHET_LIBPQ_FUNCTION(socket);
  FRESHET_LIBPQ_FUNCTION(sslStruct);
  FRESHET_LIBPQ_FUNCTION(status);
#undef FRESHET_LIBPQ_FUNCTION
};

// Loads libpq at the first call. Throws storage::Error if it is missing or too old.
const Libpq& pq();

}  // namespace freshet::postgres
