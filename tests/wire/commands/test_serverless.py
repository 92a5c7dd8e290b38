"""How serverless.yml is read. That needs no database, so one server in memory serves for all."""

from textwrap import indent

import pytest

from harness.templates import created, doubling, names, resources, write


@pytest.fixture
def account(memory_server):
    return memory_server.account()


SERVICE = """\
service: shop
provider:
  name: aws
  stage: ${opt:stage, 'test'}
params:
  default: {size: small, colour: red}
  test: {size: medium}
custom:
  names: {test: for-test, prod: for-prod}
  list: [first, second]
  settings: ${file(./settings.${sls:stage}.json)}
  secret: ${ssm:/never/needed}
  loop: ${self:custom.loop}
"""


def service(expression, more=""):
    return SERVICE + more + "resources:\n" + indent(resources(f"TableName: {expression}"), "  ")


@pytest.fixture
def files(tmp_path):
    write(tmp_path / "settings.test.json", '{"table": {"name": "${self:service}-file"}}')
    write(tmp_path / ".env", "# A comment\nexport SAVED='from-file' # and another\nSET=hidden\n")


@pytest.mark.parametrize(
    ("expression", "flags", "name"),
    [
        ("${self:service}-${sls:stage}", [], "shop-test"),
        ("${self:service}-${sls:stage}", ["--stage", "prod"], "shop-prod"),
        ("${sls:stage}-${aws:region}", ["--parameter=stage=qa", "--parameter=region=r"], "qa-r"),
        ("${{self:service}}-${{opt:none, '${{sls:stage}}'}}", [], "shop-test"),
        ("${self:service}-#{AWS::Region}", [], "shop-us-east-1"),
        ("${opt:stage}", [], "test"),
        ("${opt:stage, 'other'}", [], "other"),
        ('${opt:table, self:custom.none, "x-${self:service}"}', [], "x-shop"),
        ("${opt:table, 'x'}", ["--parameter", "table=given"], "given"),
        ("${self:custom.names.${opt:stage, self:provider.stage}}", [], "for-test"),
        ("${self:custom.list.1}", [], "second"),
        ("${self:custom.settings.table.name}", [], "shop-file"),
        ("${file(settings.test.json):table.name}", [], "shop-file"),
        ("${file(none.yml):name, 404}", [], "404"),
        ("${env:SET}-${env:SAVED}-${env:UNSET, 'not'}", [], "set-from-file-not"),
        ("${param:size}-${param:colour}", [], "medium-red"),
        ("${param:size}", ["--parameter", "size=large"], "large"),
        ("${aws:region}.${self:provider.region}", [], "us-east-1.us-east-1"),
        ("${ssm:/shop/name, 'local'}", [], "local"),
        ("!Sub ${AWS::StackName}-${self:service}", [], "shop-test-shop"),
    ],
)
def test_serverless_variables_are_worked_out(apply, files, expression, flags, name):
    assert created(apply(service(expression), *flags, env={"SET": "set"})) == [name]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (
            "${env:UNSET}",
            ":19: TableName is unknown: ${env:UNSET} has no value; "
            "give it with --parameter env:UNSET=VALUE",
        ),
        ("${self:custom.secret, 'x'}", ":12: TableName is unknown: only a deployment"),
        ("${file(name.js):name, 'x'}", "name.js is code, which Freshet does not run"),
        ("${self:custom.loop}", "refers to itself"),
        ("${self:custom.a30}", "this expands to more than"),
        ("${self:service", "never closed"),
    ],
)
def test_a_serverless_variable_without_a_value_is_named(apply, expression, cause):
    doubles = doubling("x" * 100, lambda i: f"${{self:custom.a{i}}}" * 2, 30)
    assert cause in apply(service(expression, doubles if "a30" in expression else "")).refusal()


@pytest.mark.parametrize(("flags", "stage"), [([], "dev"), (["--stage", "prod"], "prod")])
def test_a_stage_or_region_that_falls_back_on_itself_has_its_default(apply, flags, stage):
    text = (
        "custom:\n  stage: ${opt:stage, self:provider.stage}\n"
        "provider:\n  stage: ${self:custom.stage}\n  region: ${opt:region, self:provider.region}\n"
        "resources:\n"
    ) + indent(resources("TableName: ${self:custom.stage}.${self:provider.region}"), "  ")
    assert created(apply(text, *flags)) == [f"{stage}.us-east-1"]


def test_a_services_seeds_that_cannot_be_used_are_named(apply, tmp_path):
    for name in ("made.js", "items.json"):
        write(tmp_path / name, '[{"pk": "a"}]')
    seeds = """\
  dynamodb:
    seed:
      all:
        sources:
          - {table: Orders, sources: [made.js, built.json, items.json]}
          - {table: Other, sources: [items.json]}
          - {table: "${env:UNSET}", sources: [items.json]}
"""
    command = apply(service("Orders", seeds)).finish()
    assert command.lines == ["Orders: created", "Orders: seeded with 1 row"]
    causes = ["it is code", "no such file", "declares the table Other", "env:UNSET=VALUE"]
    for warning, cause in zip(command.errors.splitlines(), causes, strict=True):
        assert cause in warning


def test_a_service_merges_its_files_and_puts_tables_in_the_providers_region(
    memory_server, account, run, tmp_path
):
    write(tmp_path / "resources/orders.yml", resources("TableName: orders-${sls:stage}"))
    write(tmp_path / "resources/stock.yml", resources("", "Stock"))
    write(
        tmp_path / "serverless.yml",
        """
        service: {name: shop}
        provider: {name: aws, region: "${opt:region, 'eu-north-1'}"}
        resources:
          - ${file(resources/orders.yml)}
          - ${file(resources/stock.yml)}
          - ${file(resources/more.js):resources}
          - extensions:
              Stock: {Properties: {TableName: "${self:service}-stock"}}
        """,
    )
    command = run(account, "apply", "--template", tmp_path).finish()
    assert names(memory_server.account(account.access_key, region="eu-north-1")) == [
        "orders-dev",
        "shop-stock",
    ]
    assert "serverless.yml:6: what this declares is passed over" in command.errors

    run(account, "apply", "--template", tmp_path, "--region", "us-east-1").finish()
    assert names(account) == ["orders-dev", "shop-stock"]


def test_a_missing_file_of_resources_suggests_no_parameter(apply):
    refusal = apply("service: shop\nresources: ${file(db.yml)}\n").refusal()
    assert refusal.rstrip().endswith("db.yml")
    assert "there is no file" in refusal
