"""Following what happens: the journal, the test controls, and streams that lose their records."""

import re

import pytest
from botocore.exceptions import ClientError
from playwright.sync_api import expect

from harness.tables import create_table, item

from .steps import expect_records, open_link, press, records, see

pytestmark = pytest.mark.xdist_group("browser")

DAY_AND_AN_HOUR = 25 * 3600


def test_a_failure_is_explained_and_a_request_is_linked_with_its_record(page, visit, freshet):
    create_table(freshet).put("a", n=1)
    with pytest.raises(ClientError):
        freshet.dynamodb.put_item(
            TableName="orders",
            Item=item("a"),
            ConditionExpression="n = :n",
            ExpressionAttributeValues={":n": {"N": "2"}},
        )
    before = freshet.control("requests")["Requests"]
    visit(freshet, table="orders")
    open_link(page, "The request that made it")
    request = page.get_by_role("region", name="Selected request")
    expect(request.get_by_role("heading")).to_have_text("PutItem orders")
    request.get_by_role("link", name="Record").click()
    see(page.get_by_role("dialog"), "INSERT")
    open_link(page, "This item and its history")
    see(page, "1 change in the stream")
    press(page, "Close")

    open_link(page, "All requests")
    page.get_by_label("Show").select_option("Failures")
    expect(page.get_by_role("list", name="Requests").get_by_role("link")).to_have_count(1)
    see(request, "n = 2 is false: n is 1")
    assert freshet.control("requests")["Requests"] == before


def test_a_link_opens_its_item_before_the_last_dialog_has_left_the_page(page, visit, freshet):
    create_table(freshet).put("a")
    visit(freshet, table="orders")
    open_link(page, "The request that made it")
    page.get_by_role("region", name="Selected request").get_by_role("link", name="Record").click()
    see(page.get_by_role("dialog"), "INSERT")
    # A busy browser can deliver this event after the next view has loaded.
    page.evaluate(
        "addEventListener('close', (e) => e.stopPropagation(), {capture: true, once: true})"
    )
    open_link(page, "This item and its history")
    see(page, "1 change in the stream")


def test_faults_lags_and_snapshots(page, visit, freshet):
    table = create_table(freshet)
    visit(freshet, view="controls")
    press(page, "Take snapshot…")
    page.get_by_label("Name").fill("empty")
    press(page, "Take")
    see(page, "1 table, 0 items")
    table.put("a")

    press(page, "Add fault…")
    page.get_by_label("Operation").fill("DeleteItem")
    page.get_by_label("Calls").fill("2")
    press(page, "Add")
    press(page, "Add lag…")
    page.get_by_label("What lags").select_option("stream")
    press(page, "Add")
    see(page, "The lag is in force")
    open_link(page, "orders")
    in_force = page.get_by_role("status", name="In force")
    expect(in_force).to_contain_text(
        "InternalServerError for 2 DeleteItem calls; stream of orders (us-east-1) held"
    )
    open_link(page, "Manage")
    press(page, "Clear faults")
    press(page, "Release")
    expect(in_force).to_have_count(0)

    press(page, "Restore…")
    press(page, "Restore")
    see(page, "Restored empty")
    assert table.items() == {}
    press(page, "Drop…")
    press(page, "Drop")
    see(page, "Dropped empty")
    assert freshet.snapshots() == []


def test_what_has_aged_out_is_not_shown_as_live_nor_as_missed(page, visit, freshet):
    table = create_table(freshet)
    table.put("a")
    visit(freshet, table="orders")
    expect_records(page, "INSERT a")
    expect(records(page).locator("time")).to_have_text(re.compile(r"\d{4}-\d\d-\d\d \d\d:"))
    page.get_by_text("Record as JSON").click()
    table.put("b")
    see(page.locator("details[open] pre"), '"b"')

    freshet.advance(DAY_AND_AN_HOUR)
    see(page, "passed the retention period")
    expect(records(page)).to_have_count(0)
    page.reload()
    see(page, "passed the retention period")

    press(page, "Pause")
    freshet.rollover("orders")
    freshet.advance(DAY_AND_AN_HOUR)
    table.put("c")
    press(page, "Resume")
    expect_records(page, "INSERT c")
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(0)

    # No record has been read from now on, so the console has no sequence number to go by.
    page.get_by_label("Start from").select_option("Now")
    see(page, "Live")
    press(page, "Pause")
    page.route(f"{freshet.endpoint}/", lambda route: route.abort())
    table.put("d")
    freshet.advance(DAY_AND_AN_HOUR)
    page.unroute_all(behavior="wait")
    press(page, "Resume")
    see(page, "Some records were missed")
    open_link(page, "Shards")
    see(page, "has aged out")


def test_a_recreated_tables_records_are_told_apart_and_a_loss_is_reported(page, visit, freshet):
    table = create_table(freshet)
    table.put("a")
    visit(freshet, table="orders")
    expect_records(page, "INSERT a")
    press(page, "Pause")
    table.delete()
    create_table(freshet)
    press(page, "Resume")
    see(page, "0 records, and 1 from an earlier stream")
    see(page.get_by_role("region", name="Selected record"), "From an earlier stream")
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(1)

    press(page, "Pause")
    # A read that is under way must not see the next record.
    page.route(f"{freshet.endpoint}/", lambda route: route.abort())
    table.put("b")
    table.delete()
    create_table(freshet)
    page.unroute_all(behavior="wait")
    press(page, "Resume")
    see(page, "Some records were missed")


def test_a_restart_in_memory_with_an_earlier_clock_is_followed(page, visit, launch):
    server = launch("serve", "--db", ":memory:", "--test-controls")
    account = server.account()
    account.advance(3600)
    create_table(account).put("a")
    visit(account, table="orders")
    expect_records(page, "INSERT a")
    server.restart()
    create_table(account).put("b")
    expect_records(page, "INSERT b", "INSERT a")


def test_a_server_that_does_not_answer_is_not_shown_as_live(page, visit, freshet):
    create_table(freshet)
    page.clock.install()
    visit(freshet, table="orders")
    see(page, "Live")
    held = []
    page.route(re.compile("/(_freshet/status)?$"), lambda route: held.append(route))
    page.clock.run_for(5000)
    see(page, "No answer")
    see(page, "The server is not answering")
    open_link(page, "Items")
    see(page, "Loading…")
    for route in held:
        route.abort()


def test_a_mistyped_link_says_so(page, visit, freshet):
    visit(freshet, account="12345")
    see(page, 'Its account is "12345", but must be 12 digits')
    visit(freshet, view="item")
    see(page, 'Its view is "item"')
    visit(freshet)
    see(page, "No tables here")
