"""Finding and changing items and tables."""

import json

import pytest
from playwright.sync_api import expect

from harness.certificates import make_certificate
from harness.feeds import (
    EUROPE,
    add_replica,
    create_feed,
    delete,
    enable_destination,
    update_replicas,
)
from harness.tables import Table, create_table

from .steps import definitions, expect_records, key_schema, open_link, press, put, see

pytestmark = pytest.mark.xdist_group("browser")

DIGITS = "12345678901234567890123456789012345678"


def expect_keys(page, *keys):
    expect(page.locator(".items tbody th")).to_have_text([f'"{key}"' for key in keys])


def save(page, text):
    page.get_by_role("textbox", name="Item").fill(text)
    press(page, "Save")


def downloaded(page, label):
    with page.expect_download() as download:
        press(page, label)
    return download.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_finding_by_query_key_and_filter(page, visit, freshet):
    index = {"IndexName": "by-stage", "Projection": {"ProjectionType": "ALL"}}
    create_table(
        freshet,
        AttributeDefinitions=definitions(id="S", stage="S", n="N"),
        GlobalSecondaryIndexes=[index | {"KeySchema": key_schema("stage", "n")}],
    )
    for n in range(40):
        put(freshet, f"k{n}", stage={"S": "=new"}, n={"N": str(n)}, odd={"BOOL": n % 2 == 1})
    visit(freshet, table="orders", view="items")
    page.get_by_label("Find by").select_option("Query")
    page.get_by_label("Index").select_option("by-stage")
    page.get_by_label("Order").select_option("Descending")
    page.get_by_label("stage value").fill("=new")
    page.get_by_label("n comparison").select_option("between")
    page.get_by_label("n value").fill("2")
    page.get_by_label("n upper value").fill("29")
    press(page, "Run")
    see(page, "Page 1, 25 items")
    press(page, "Next")
    expect_keys(page, "k4", "k3", "k2")
    lines = downloaded(page, "JSON lines")
    assert [json.loads(line)["n"] for line in lines] == [{"N": str(n)} for n in range(29, 1, -1)]
    assert downloaded(page, "CSV")[:2] == ['"id","n","odd","stage"', '"k29",29,"true","\'=new"']

    open_link(page, '"k3"')
    page.reload()
    expect(page.get_by_role("dialog", name='"k3"')).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect_keys(page, "k4", "k3", "k2")

    page.get_by_label("n upper value").fill("6")
    press(page, "Add filter")
    page.get_by_label("Filter attribute").fill("odd")
    page.get_by_label("Filter type").select_option("JSON")
    page.get_by_label("Filter value").fill("true")
    press(page, "Run")
    expect_keys(page, "k5", "k3")
    page.get_by_label("Find by").select_option("Scan")
    press(page, "Run")
    see(page, "Page 1, 20 items, from 40 read")

    page.get_by_label("Find by").select_option("Get by key")
    page.get_by_label("id value").fill("k7")
    press(page, "Run")
    expect_keys(page, "k7")


def test_a_link_runs_a_select_but_never_a_write(page, visit, freshet):
    table = create_table(freshet)
    table.put_many([str(number) for number in range(30)])
    visit(freshet, table="orders", view="items", mode="partiql", sql="SELECT * FROM orders")
    see(page, "Page 1, 25 items")
    press(page, "Next")
    see(page, "Page 2, 5 items")

    delete = "DELETE FROM orders WHERE id = '1'"
    visit(freshet, table="orders", view="items", mode="partiql", sql=delete)
    see(page, "A link runs only a SELECT")
    press(page, "Run")
    see(page, "cannot be undone")
    assert "1" in table.items()
    press(page, "Run statement")
    see(page, "The statement ran")
    assert "1" not in table.items()

    visit(freshet, table="orders", view="items", filter='[["a"')
    see(page, "This link's filter is damaged")


def test_creating_editing_duplicating_and_deleting_an_item(page, visit, freshet):
    table = create_table(freshet)
    visit(freshet, table="orders", view="items")
    press(page, "Create item…")
    save(page, f'{{"id": "a", "n": {DIGITS}, "gone": [null]}}')
    open_link(page, '"a"')
    press(page, "Edit…")
    page.get_by_label("Notation").select_option("Typed JSON")
    typed = json.loads(page.get_by_role("textbox", name="Item").input_value())
    assert typed == table.items()["a"]
    edited = {"id": {"S": "a"}, "n": {"N": DIGITS}, "s": {"SS": ["x"]}}
    save(page, json.dumps(edited | {"id": {"S": "b"}}))
    see(page, "part of the key")
    save(page, json.dumps(edited))
    see(page.get_by_role("dialog"), '<<"x">>')
    assert table.items() == {"a": edited}

    press(page, "Duplicate…")
    press(page, "Save")
    see(page, "An item with this key exists already")
    save(page, json.dumps(edited | {"id": {"S": "b"}}))
    see(page, "The item was created")
    press(page, "History")
    see(page, "2 changes in the stream")
    press(page, "Delete…")
    press(page, "Delete item")
    expect_keys(page, "b")
    assert table.items() == {"b": edited | {"id": {"S": "b"}}}


def test_an_edit_of_an_item_that_has_changed_is_refused(page, visit, freshet):
    table = create_table(freshet)
    wide = {f"attribute{number}": 1 for number in range(400)}
    table.put("a", **wide)
    visit(freshet, table="orders", view="items", item='{"id":{"S":"a"}}')
    press(page, "Edit…")
    table.put("a", **wide, added=1)
    save(page, '{"id": "a"}')
    see(page, "has been changed or deleted since it was opened")

    def change_just_before_the_write(route):
        if route.request.headers.get("x-amz-target", "").endswith("UpdateItem"):
            table.put("a", **wide | {"attribute7": 2})
        route.continue_()

    table.put("a", **wide)
    page.route(f"{freshet.endpoint}/", change_just_before_the_write)
    with page.expect_response(lambda response: response.status == 400):
        press(page, "Save")
    see(page, "has been changed or deleted since it was opened")
    page.unroute_all(behavior="wait")
    assert table.items()["a"]["attribute7"] == {"N": "2"}

    table.put("a", **wide)
    press(page, "Save")
    see(page, "The item was saved")
    assert table.items() == {"a": {"id": {"S": "a"}}}


def test_a_tables_life(page, visit, freshet):
    visit(freshet)
    press(page, "Create table…")
    page.get_by_label("Table name").fill("orders")
    page.get_by_label("Partition key").fill("id")
    press(page, "Add global index")
    page.get_by_label("Index name").fill("by-stage")
    page.get_by_label("Partition key").last.fill("stage")
    press(page, "Create")
    open_link(page, "Settings")
    see(page, "by-stage: by stage")
    table = Table(freshet)

    press(page, "Turn stream off…")
    press(page, "Turn off")
    press(page, "Turn stream on…")
    page.get_by_label("Records hold").select_option("KEYS_ONLY")
    press(page, "Turn on")
    press(page, "Turn TTL on…")
    page.get_by_label("Attribute").fill("until")
    press(page, "Turn on")
    see(page, "On, by until")
    assert table.describe()["StreamSpecification"]["StreamViewType"] == "KEYS_ONLY"
    press(page, "Turn TTL off…")
    press(page, "Turn off")
    see(page, "Turn TTL on…")

    feed = create_feed(freshet)
    enable_destination(table, feed)
    add_replica(table)
    see(page, f"{feed.arn}: ACTIVE")
    see(page, f"{EUROPE}: ACTIVE")
    update_replicas(table, delete(EUROPE))

    press(page, "Delete table…")
    press(page, "Cancel")
    assert table.exists()
    press(page, "Delete table…")
    press(page, "Delete table")
    see(page, "No table has this name")
    assert not table.exists()


def test_items_follow_a_table_that_is_recreated_with_other_keys(page, visit, freshet):
    table = create_table(freshet)
    table.put_many([str(number) for number in range(30)])
    visit(freshet, table="orders", view="items")
    see(page, "Page 1, 25 items")
    press(page, "Next")
    see(page, "Page 2, 5 items")
    table.delete()
    create_table(freshet, KeySchema=key_schema("pk"), AttributeDefinitions=definitions(pk="S"))
    see(page, "The table was recreated")
    keys = ["x" * 70 + end for end in "ab"]
    for key in keys:
        freshet.dynamodb.put_item(TableName="orders", Item={"pk": {"S": key}})
    press(page, "Refresh")
    for key in keys:
        see(page, key)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_over_https_with_keys(page, serve, tmp_path):
    certificate, key = make_certificate(tmp_path)
    path = tmp_path / "credentials"
    path.write_text(
        "[alice]\naws_access_key_id = ALICE\naws_secret_access_key = a\n"
        "aws_account_id = 111111111111\n"
    )
    server = serve("--tls-cert", certificate, "--tls-key", key, "--credentials", path)
    page.goto(f"{server.endpoint}/_freshet/#account=222222222222&table=orders")
    page.get_by_label("Access key ID").fill("ALICE")
    page.get_by_label("Secret access").fill("a")
    press(page, "Sign in")
    see(page, "This link is for another account")
    open_link(page, "open the same place in your own account")
    press(page, "Create table…")
    page.get_by_label("Table name").fill("orders")
    page.get_by_label("Partition key").fill("id")
    press(page, "Create")
    press(page, "Create item…")
    save(page, '{"id": "a"}')
    expect_keys(page, "a")
    open_link(page, "Stream")
    expect_records(page, "INSERT a")
    assert "account=111111111111" in page.url
    # Alice is no admin.
    expect(page.get_by_role("link", name="Test controls")).to_be_visible()
    expect(page.get_by_role("button", name="Sweep")).to_have_count(0)
