from harness.checkout import snippets


def test_the_guides_commands_work_and_work_again(serve, run):
    account = serve("--shards", "1").account()
    script = "\n".join(snippets("docs/clients.md", "bash"))

    for _ in range(2):
        assert run(account, "bash", "-e", "-c", script).stdout == "INSERT\tcafé\n"
        assert account.dynamodb.list_tables()["TableNames"] == []
