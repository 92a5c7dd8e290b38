-- wrk's script. Arguments: workload, table or file, number of keys, and a number unique to the run.
-- Every write differs from what is stored, so each one must make a stream record.

local name, keys, serial, workload
local cycles = 0
local cycle_step = 0
local padding = string.rep("x", 334)
local table_members = os.getenv("TABLE_MEMBERS")
local only_operation = os.getenv("ONLY_OPERATION")

local function call(operation, body)
  return "POST / HTTP/1.1\r\nHost: " .. wrk.headers["Host"]
    .. "\r\nContent-Type: application/x-amz-json-1.0\r\nX-Amz-Date: 20300101T000000Z"
    .. "\r\nAuthorization: " .. wrk.headers["Authorization"]
    .. "\r\nX-Amz-Target: DynamoDB_20120810." .. (only_operation or operation)
    .. "\r\nContent-Length: " .. #body .. "\r\n\r\n" .. body
end

-- A partition holds 100 items.
local function partition(key)
  return string.format('{"S":"user-%06d"}', math.floor(key / 100))
end

local function key_members(key)
  return '"pk":' .. partition(key) .. ',"sk":{"N":"' .. key % 100 .. '"}'
end

-- An item has 400 bytes, as DynamoDB counts them.
local function item(key)
  serial = serial + 1
  return "{" .. key_members(key) .. string.format(',"serial":{"S":"%016d"}', serial)
    .. ',"hits":{"N":"1"},"state":{"S":"active"},"notes":{"S":"' .. padding .. '"}}'
end

local function any_key()
  return math.random(0, keys - 1)
end

local function put(table_name, key)
  return call("PutItem", '{"TableName":"' .. table_name .. '","Item":' .. item(key) .. "}")
end

local workloads = {}

function workloads.nothing()
  return call("DescribeLimits", "{}")
end

function workloads.put()
  return put(name, any_key())
end

function workloads.get()
  return call("GetItem", '{"TableName":"' .. name .. '","Key":{' .. key_members(any_key()) .. "}}")
end

function workloads.update()
  return call("UpdateItem", '{"TableName":"' .. name .. '","Key":{' .. key_members(any_key())
    .. '},"UpdateExpression":"SET hits = hits + :one","ConditionExpression":"#state = :active",'
    .. '"ExpressionAttributeNames":{"#state":"state"},'
    .. '"ExpressionAttributeValues":{":one":{"N":"1"},":active":{"S":"active"}}}')
end

function workloads.query()
  return call("Query", '{"TableName":"' .. name .. '","KeyConditionExpression":"pk = :pk",'
    .. '"ExpressionAttributeValues":{":pk":' .. partition(any_key()) .. "}}")
end

-- Every item passes the filter, so each one is both tested and projected.
function workloads.filtered_query()
  return call("Query", '{"TableName":"' .. name .. '","KeyConditionExpression":"pk = :pk",'
    .. '"FilterExpression":"#state = :active","ProjectionExpression":"sk, hits",'
    .. '"ExpressionAttributeNames":{"#state":"state"},"ExpressionAttributeValues":{":pk":'
    .. partition(any_key()) .. ',":active":{"S":"active"}}}')
end

function workloads.batch()
  local requests, first = {}, any_key()
  for i = 1, 25 do
    -- A stride that shares no factor with the number of keys gives 25 different ones.
    requests[i] = '{"PutRequest":{"Item":' .. item((first + i * 797) % keys) .. "}}"
  end
  return call("BatchWriteItem", '{"RequestItems":{"' .. name .. '":[' .. table.concat(requests, ",") .. "]}}")
end

-- For one connection: each success moves it to the next of three steps. A refused step is repeated,
-- as a harness waits for a table that is still CREATING.
function workloads.cycle()
  local table_name = name .. "-" .. cycles
  if cycle_step == 1 then
    return put(table_name, 0)
  elseif cycle_step == 2 then
    return call("DeleteTable", '{"TableName":"' .. table_name .. '"}')
  end
  return call("CreateTable", '{"TableName":"' .. table_name .. '",' .. table_members .. "}")
end

-- Sends the requests of a file, which zero bytes separate, in order and over again.
local prepared, sent = {}, 0

local function read_prepared(path)
  local file = assert(io.open(path, "rb"))
  for text in file:read("*a"):gmatch("[^%z]+") do
    local pieces = {}
    for piece in (text .. "<<<<<serial>>>>>"):gmatch("(.-)<<<<<serial>>>>>") do
      pieces[#pieces + 1] = piece
    end
    prepared[#prepared + 1] = pieces
  end
  file:close()
end

function workloads.prepared()
  serial, sent = serial + 1, sent + 1
  return table.concat(prepared[sent % #prepared + 1], string.format("%016d", serial))
end

function init(arguments)
  workload, name = workloads[arguments[1]], arguments[2]
  keys, serial = tonumber(arguments[3]), tonumber(arguments[4]) * 1e8
  math.randomseed(serial)
  if arguments[1] == "prepared" then
    read_prepared(name)
  elseif arguments[1] == "cycle" then
    name = name .. "-" .. arguments[4]
    response = function(status)
      if status ~= 200 then
        return
      end
      cycle_step = (cycle_step + 1) % 3
      cycles = cycles + (cycle_step == 0 and 1 or 0)
    end
  end
end

function request()
  return workload()
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"requests":%d,"seconds":%f,"p99_ms":%f,"median_ms":%f,"refused":%d,"lost":%d}\n',
    summary.requests - errors.status, summary.duration / 1e6, latency:percentile(99) / 1e3,
    latency:percentile(50) / 1e3, errors.status, errors.connect + errors.read + errors.write))
end
