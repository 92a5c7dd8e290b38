"""How templates are read. That needs no database, so one server in memory serves for all."""

import json
from pathlib import Path

import pytest

from harness.templates import created, describe, doubling, key, names, resources, tags, units, write

CDK_OUT = Path(__file__).parent / "cdk/cdk.out"


@pytest.fixture
def account(memory_server):
    return memory_server.account()


PREAMBLE = """\
Parameters:
  Stage: {Type: String, Default: dev, AllowedValues: [dev, prod]}
  Names: {Type: CommaDelimitedList, Default: "ann, bob"}
  Flag: {Type: String, Default: True}
  Needed: {Type: String}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /shop/name}
Mappings:
  Stages: {dev: {Prefix: small}, prod: {Prefix: large}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsDev: !Not [!Condition IsProd]
  Flagged: {"Fn::Equals": [{Ref: Flag}, "true"]}
  Undecided: !Equals [!Ref Needed, x]
  Either: !Or [!Condition Undecided, !Condition IsDev]
  Both: !And [!Condition Undecided, {Condition: IsProd}]
  Loop: !Not [!Condition Loop]
Outputs:
  Derived: {Value: x, Export: {Name: !ImportValue elsewhere}}
  Shared: {Value: exported, Export: {Name: !Sub "${Stage}-shared"}}
"""


def named(expression):
    return resources(f"TableName: {expression}") + PREAMBLE


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("!Ref Stage", "dev"),
        ("{Ref: Stage}", "dev"),
        ("2012-10-17", "2012-10-17"),
        ("007", "007"),
        ("!Ref AWS::NoValue", "Orders"),
        ("!Sub ${AWS::StackName}.${AWS::Region}.${AWS::Partition}", "local.us-east-1.aws"),
        ('!Sub ["${Stage}-${Own}", {Own: !Select [0, !Ref Names]}]', "dev-ann"),
        ('!Select [0, !Split ["}", !Select [1, !Split ["{", !Sub "${!Stage}"]]]]', "Stage"),
        ('{"Fn::Join": [_, [a, {Ref: "AWS::NoValue"}, {Ref: Stage}]]}', "a_dev"),
        ("!Join [., !Ref Names]", "ann.bob"),
        ('!Select ["1", [!Ref Needed, second]]', "second"),
        ("!FindInMap [Stages, !Ref Stage, Prefix]", "small"),
        ("!FindInMap [Stages, none, Prefix, DefaultValue: other]", "other"),
        ("!If [IsProd, !Ref Needed, cheap]", "cheap"),
        ("!If [Flagged, yes, not]", "yes"),
        ("!If [Either, yes, not]", "yes"),
        ("!If [Both, yes, not]", "not"),
        ("!ImportValue dev-shared", "exported"),
        ("!Base64 abc", "YWJj"),
        ('!Select [1, !GetAZs ""]', "us-east-1b"),
        ("!Join [-, !Split [/, !Select [2, !Cidr [10.0.0.0/16, 3, 7]]]]", "10.0.1.0-25"),
        ('!Sub ["n-${N}", {N: {"Fn::Length": !Ref Names}}]', "n-2"),
        ("""!Select [1, !Split ['"', {"Fn::ToJsonString": {key: 1}}]]""", "key"),
    ],
)
def test_a_name_is_worked_out(apply, expression, name):
    assert created(apply(named(expression))) == [name]


@pytest.mark.parametrize(
    ("expression", "supply"),
    [
        ("!Sub t-${Needed}", "Needed"),
        ("!Sub t-${Stored}", "Stored"),
        ("!Join [-, [t, !GetAtt Api.Id]]", "Api.Id"),
        ("!Join [-, [t, !ImportValue other]]", "other"),
        ('"t-{{resolve:ssm:/shop/name}}"', "ssm:/shop/name"),
    ],
)
def test_an_unknown_name_gives_the_line_and_the_flag_that_supplies_it(apply, expression, supply):
    refusal = apply(named(expression)).refusal()
    assert "template.yaml:5: TableName is unknown: " in refusal
    assert refusal.endswith(f"--parameter {supply}=VALUE")
    assert created(apply(named(expression), "--parameter", f"{supply}=x")) == ["t-x"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            named("!FindInMap [Stages, none, Prefix]"),
            ":5: TableName is unknown: Fn::FindInMap finds no",
        ),
        (named("!Select [2, !Ref Names]"), "has no item 2 among 2"),
        (named("!If [Absent, a, b]"), "no condition Absent"),
        (named("!Join [a]"), "takes a list of 2"),
        (named("!Upper a"), "no function Fn::Upper"),
        (named("!If [Loop, a, b]"), "refers to itself"),
        (named("!Ref Orders"), "refers to itself"),
        (named("[a]"), ":5: TableName must be text"),
        (
            resources("DeletionProtectionEnabled: maybe"),
            ':5: DeletionProtectionEnabled must be true or false, not "maybe"',
        ),
        (resources("StreamSpecification: {}"), ":5: StreamViewType is missing"),
        (resources("TableName: a: b"), ":5: this is neither YAML nor JSON"),
        (resources() + 'Outputs: "never closed\n', "quoted scalar from line 9"),
        (resources().replace("    Type", "\tType"), "indent with spaces, not tabs"),
        (resources().replace("Type: ", "Type:\u00a0"), "a no-break space is not a space"),
        (resources("TableName: *none"), ":5: *none has no anchor"),
        (resources() + "---\nmore: 1", "this is a second"),
        (resources("TableClass: !If [Absent, a, b]"), "no condition Absent"),
        (resources("TableClass: !FindInMap [None, a, b]"), "finds no mapping None"),
        (resources() + "  Fn::ForEach::Bad: [a]", "takes a name, a list and a map"),
        (named("!FindInMap [Stages, !Ref AWS::Region, Prefix]"), "its region with --region"),
        (named("!FindInMap [Stages, !Ref AWS::AccountId, Prefix]"), "its account with --account"),
        ("Description: none\n", "this is not a template"),
        ("", "this is not a template"),
        (
            '{\n"Resources": {"T": {\n"Type": "AWS::DynamoDB::Table",\n'
            '"Properties": {"TableName": 1\n}}}}',
            ":4: KeySchema is missing",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_template_names_its_fault(apply, account, text, cause):
    assert cause in apply(text).refusal()
    assert names(account) == []


def test_yaml_is_read_however_it_was_saved(account, run, tmp_path):
    def apply(content):
        (tmp_path / "template.yaml").write_bytes(content)
        return run(account, "apply", "--dry-run", "--template", tmp_path)

    text = "---\n# Zoë's\n" + resources("TableName: >-\n  orders")
    for content in (
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\n", "\r\n").encode(),
        text.replace("\n", "\r").encode(),
    ):
        assert apply(content).finish().lines == ["orders: would be created"]
    assert ":2: this is not plain UTF-8 text" in apply(text.encode("latin-1")).refusal()


def test_a_templates_text_cannot_drive_the_terminal(apply):
    warned = apply(resources(r'"\e[2J": 1')).finish().errors
    refused = apply(resources(r'TableName: !Ref "\e[2J"')).refusal()
    for message in (warned, refused):
        assert r"\u001b[2J" in message
        assert "\x1b" not in message


def test_parameters_are_checked_against_their_declarations(apply):
    text = named("!Ref Stage")
    assert 'one of dev, prod, not "test"' in apply(text, "--parameter", "Stage=test").refusal()
    assert (
        "no template has a parameter named Stag"
        in apply(text, "--parameter", "Stag=x").finish().errors
    )
    assert "NAME=VALUE" in apply(text, "--parameter", "Stage").refusal()


def test_a_condition_decides_whether_a_table_exists(apply):
    def under(condition):
        return resources().replace("    Type:", f"    Condition: {condition}\n    Type:") + PREAMBLE

    assert created(apply(under("IsProd"))) == []
    assert "--parameter Needed=VALUE" in apply(under("Undecided")).refusal()
    assert created(apply(under("IsProd"), "--parameter", "Stage=prod")) == ["Orders"]


def test_nothing_that_a_table_does_not_need_can_fail_it(apply, account):
    command = apply(
        """
        AWSTemplateFormatVersion: 2010-09-09
        Transform: [AWS::Serverless-2016-10-31, SomeMacro]
        Description: first
        Description: second
        Parameters: {Secret: {Type: String, NoEcho: true}}
        Globals:
          SimpleTable: {SSESpecification: {SSEEnabled: true}}
        Metadata:
          keyed: &keyed
            TableName: overridden
            PrimaryKey: {Name: sku, Type: Number}
          tagged: &tagged
            PrimaryKey: {Name: loses, Type: String}
            Tags: {team: shop, since: 2020-01-01}
        Resources:
          Api:
            Type: AWS::Serverless::Api
            Condition: Missing
            Properties:
              Key: "{{resolve:secretsmanager:key}}"
              Code: !Rain::Embed code.py
              Bad: !Select [9, !Ref Nothing]
              Urls: [https://example.com/?a=b]
              Commands:
                - !Sub |
                  echo 'user: ${Secret}'
                - exit
              DefinitionBody:
                Fn::Transform: {Name: AWS::Include, Parameters: {Location: "s3://b/api.yaml"}}
          Plain:
            Type: AWS::Serverless::SimpleTable
          Stock:
            Type: AWS::Serverless::SimpleTable
            Properties:
              TableName: stale
              <<: [*keyed, *tagged]
              TableName: stock
              ProvisionedThroughput: {ReadCapacityUnits: "2", WriteCapacityUnits: 3}
        """
    )
    assert (created(command), command.errors) == (["Plain", "stock"], "")
    plain, stock = describe(account, "Plain"), describe(account, "stock")
    assert (plain["KeySchema"], units(plain)) == (key("id"), (0, 0))
    assert plain["SSEDescription"]["Status"] == "ENABLED"
    assert stock["AttributeDefinitions"] == [{"AttributeName": "sku", "AttributeType": "N"}]
    assert units(stock) == (2, 3)
    assert tags(account, "stock") == {"team": "shop", "since": "2020-01-01"}


def test_each_property_that_is_left_out_is_named(apply, account):
    command = apply(
        resources("""
        KinesisStreamSpecification: {StreamArn: !GetAtt Pipe.Arn}
        ContributorInsightsSpecification: {Enabled: true}
        ImportSourceSpecification: {InputFormat: CSV}
        ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}
        SSESpecification: {SSEEnabled: true, KMSMasterKeyId: !Ref Key}
        ResourcePolicy: {PolicyDocument: {Statement: [{Principal: !GetAtt Role.Arn}]}}
        Tags: [{Key: owner, Value: !Ref Owner}, {Key: self, Value: !GetAtt Orders.Arn}]
        TimeToLiveSpecification: {Enabled: false, Atribute: typo}
        """)
    ).finish()
    left_out = [
        "KinesisStreamSpecification",
        "ContributorInsightsSpecification",
        "ImportSourceSpecification",
        "ProvisionedThroughput",
        "KMSMasterKeyId",
        "ResourcePolicy",
        "the tag owner",
        "Atribute",
    ]
    for line, name in enumerate(left_out, 5):
        assert f"template.yaml:{line}: {name} of Orders is ignored: " in command.errors
    assert len(command.errors.splitlines()) == len(left_out)
    assert tags(account, "Orders") == {"self": describe(account, "Orders")["TableArn"]}


@pytest.mark.parametrize(
    "value",
    [
        "!FindInMap [Stages, !Ref AWS::Region, Prefix]",
        "{Fn::Transform: {Name: Upper}}",
        "!Rain::Env OWNER",
    ],
)
def test_a_setting_that_only_a_deployment_could_work_out_is_left_out(apply, value):
    command = apply(resources(f"Tags: [{{Key: owner, Value: {value}}}]") + PREAMBLE)
    assert created(command) == ["Orders"]
    assert ":5: the tag owner of Orders is ignored" in command.errors


def test_a_repeated_tag_keeps_its_first_value(apply, account):
    command = apply(resources("Tags: [{Key: team, Value: red}, {Key: team, Value: blue}]"))
    assert created(command) == ["Orders"]
    assert ":5: a second tag team of Orders is ignored" in command.errors
    assert tags(account, "Orders") == {"team": "red"}


def test_resources_that_cannot_be_read_are_passed_over(apply):
    command = apply(
        resources()
        + "  Module: {Type: !Rain::Module bucket.yaml}\n"
        + "  Fn::ForEach::Queues: [Name, [a, !Ref Needed], {Q: {Type: AWS::SQS::Queue}}]\n"
        + PREAMBLE
    )
    assert created(command) == ["Orders"]
    assert "passed over: CloudFormation has no function Fn::Rain::Module\n" in command.errors
    assert "passed over: the parameter Needed has no default; give it with" in command.errors


def test_the_oldest_form_of_key_is_read(apply, account):
    command = apply(
        """
        Resources:
          Orders:
            Type: AWS::DynamoDB::Table
            Properties:
              KeySchema:
                RangeKeyElement: {AttributeName: day, AttributeType: N}
                HashKeyElement: {AttributeName: pk, AttributeType: S}
              ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}
        """
    ).finish()
    table = describe(account, "Orders")
    assert (table["KeySchema"], command.errors) == (key("pk", "day"), "")
    assert {"AttributeName": "day", "AttributeType": "N"} in table["AttributeDefinitions"]


def test_nested_stacks_take_parameters_and_give_outputs(apply, tmp_path):
    write(
        tmp_path / "parts/child.yaml",
        resources("TableName: !Sub ${Prefix}-orders")
        + "  Db: {Type: AWS::Serverless::SimpleTable}\n"
        + "  Log: {Type: AWS::Serverless::SimpleTable}\n"
        + "Parameters: {Prefix: {Type: String, Default: plain}}\n"
        + "Outputs: {Name: {Value: !Ref Orders}}\n",
    )
    command = apply(
        """
        Resources:
          One:
            Type: AWS::Serverless::Application
            Properties: {Location: parts/child.yaml}
          Two:
            Type: AWS::CloudFormation::Stack
            Properties:
              TemplateURL: ./parts/child.yaml
              Parameters: {Prefix: !GetAtt [One, Outputs.Name]}
          Far:
            Type: AWS::CloudFormation::Stack
            Properties: {TemplateURL: "https://example.com/far.yaml"}
        """,
        *("--stack-name", "shop"),
    )
    assert created(command) == [
        *("plain-orders", "shop-One-Db", "Log"),
        *("plain-orders-orders", "shop-Two-Db", "shop-Two-Log"),
    ]
    assert "the template of Far is not a local file" in command.errors


def test_loops_and_local_includes_declare_tables(apply, tmp_path):
    write(tmp_path / "more.json", json.dumps({"More": {"Type": "AWS::Serverless::SimpleTable"}}))
    command = apply(
        """
        Transform: AWS::LanguageExtensions
        Resources:
          Fn::Transform: {Name: AWS::Include, Parameters: {Location: more.json}}
          Fn::ForEach::Tables:
            - Name
            - [points, high-scores]
            - Table&{Name}:
                Type: AWS::Serverless::SimpleTable
                Properties: {TableName: !Join [., [!Ref Name, !Sub "${Name}"]]}
        """
    )
    assert created(command) == ["More", "points.points", "high-scores.high-scores"]


def test_two_declarations_of_one_name_must_agree(apply, tmp_path):
    same = write(tmp_path / "same.yaml", resources("TableName: orders", "Again"))
    assert created(apply(resources("TableName: orders"), "--template", same)) == ["orders"]
    refusal = apply(
        resources("TableName: orders\nTableClass: STANDARD"), "--template", same
    ).refusal()
    assert "same.yaml:2: the table orders is declared differently at " in refusal


def test_aliases_cost_nothing_until_they_are_read_and_then_are_bounded(apply):
    laughs = "Metadata:\n" + doubling("&a0 [x]", lambda i: f"&a{i + 1} [*a{i}, *a{i}]", 40)
    assert created(apply(laughs + resources())) == ["Orders"]
    read = resources("ResourcePolicy: {PolicyDocument: *a40}")
    assert "this expands to more than" in apply(laughs + read).refusal()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Metadata: &a [*a]\n", "within its anchor"),
        ("Metadata: " + "[" * 5000 + "]" * 5000 + "\n", "levels deep"),
        ("Metadata:\n" + doubling("&a0 x", lambda i: f"&a{i + 1} [*a{i}]", 200), "levels deep"),
        (
            "  Again: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: template.yaml}}",
            "refers to itself",
        ),
    ],
    ids=["cycle", "deep", "deep aliases", "nests itself"],
)
def test_endless_documents_are_refused(apply, text, cause):
    assert cause in apply(resources() + text).refusal()


def test_cdks_stacks_stages_and_nested_stacks_are_read_in_its_region(memory_server, account, run):
    command = run(account, "apply", "--template", CDK_OUT)
    totals, orders, stock, audit = created(command)
    assert (totals[:6], orders, stock) == ("Totals", "OrdersA9B65338", "stock")
    assert audit == "OrdersA9B65338-audit"
    assert "no such property" not in command.errors

    there = memory_server.account(account.access_key, region="eu-west-1")
    table = describe(there, "stock")
    assert (units(table), units(table["GlobalSecondaryIndexes"][0])) == ((7, 3), (7, 3))
    assert tags(there, "stock") == {"team": "shop"}
    assert [replica["ReplicaStatus"] for replica in table["Replicas"]] == ["ACTIVE"]
    assert describe(there, orders)["StreamSpecification"]["StreamViewType"] == "NEW_AND_OLD_IMAGES"
    again = run(account, "apply", "--template", CDK_OUT.parent).finish().lines
    assert again == [f"{name}: unchanged" for name in (totals, orders, stock, audit)]


def test_one_of_cdks_stacks_can_be_chosen(account, run):
    flags = ["apply", "--template", CDK_OUT, "--stack-name"]
    assert created(run(account, *flags, "Data")) == ["OrdersA9B65338", "stock"]
    assert "only Beta-Reports, Data, Workers" in run(account, *flags, "Other").refusal()
