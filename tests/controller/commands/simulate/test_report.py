"""The report, in real Chromium."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from moorage.framework.testing import binding_object
from tests.controller.commands.simulate.browser import find_chromium, open_browser
from tests.controller.commands.simulate.support import NOW, cluster, divided, fleet, shop
from tests.nodes import SPOT, pool, pooled
from tests.plugins.moves.support import COLLECTED, STATEFUL, only, serving
from tests.plugins.running.support import counted, spread, web

pytestmark = pytest.mark.browser

BACKGROUND = "getComputedStyle(document.body).backgroundColor"
SAMPLES = Path(__file__).parents[4] / "samples"
SPILT_OR_BROKEN = """[...document.querySelectorAll('html, .tile, td, .name')].filter((node) =>
    node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > innerWidth
    || (node.matches('.name') && node.offsetHeight > 30)
).map((node) => node.textContent.slice(0, 40))"""


@pytest.fixture(scope="module")
def page():
    if not (program := find_chromium()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("no Chromium on PATH. Install it, or name it in MOORAGE_CHROMIUM.")
    with open_browser(program) as opened:
        yield opened


@pytest.fixture
def report(simulate, page, tmp_path):
    """Opens the report of a run. Afterwards, the page must have raised nothing and fetched nothing."""
    file = tmp_path / "report.html"

    def show(*arguments, **window):
        run = simulate(*arguments, "--report", file)
        assert run.code == 0, run.err
        page.open(file, **window)
        return page

    yield show
    assert (page.errors, page.requests) == ([], [file.as_uri()])


def shown(page):
    """The summary, and the rows of each tab of the scenario."""
    found = {"summary": page.texts("h1, #verdict, .tile")}
    for tab in ("bindings", "clusters", "unplaced", "moves"):
        page.follow(f"#tab-{tab}")
        found[tab] = page.texts("#rows tr")
    return found


def stuck_on_alder():
    """Of 6 replicas, no node of alder takes 2."""
    members = [cluster(name, 10, status=COLLECTED) for name in ("alder", "birch")]
    return [*members, web({"alder": 6}, counted("alder", 4, 2, since=datetime.fromisoformat(NOW).timestamp() - 100))]


def test_it_shows_what_runs_where_and_what_a_loss_moves(report):
    page = report(shop(), [divided("cache", 2, only=["birch"])], "--without-cluster", "alder")

    bar = "[...document.querySelectorAll('.bar')[1].children].map(p => p.offsetWidth / p.parentNode.offsetWidth)"
    assert page.evaluate(bar) == pytest.approx([0.4, 0.1], abs=0.01)
    assert shown(page) == {
        "summary": [
            "Without cluster alder",
            "1 binding would no longer fit.",
            "Unplaced 1 4 replicas missing",
            "Moved 1 of 3 bindings",
            "Clusters 3 → 2 0 at 90% or more",
            "CPU in use 35% → 33% across the fleet",
        ],
        "bindings": ["default/cache birch 2 2", "default/dbno longer fits nowhere", "default/web birch 3cedar 5 8"],
        "clusters": [
            "alderlost west was 60% 6 of 10 cores was 2",
            "birch west 40% → 50% 4 → 5 of 10 cores 2",
            "cedar east 20% → 25% 4 → 5 of 20 cores 1",
        ],
        "moves": ["default/web alder −2 birch +1 (2 → 3)cedar +1 (4 → 5) 2"],  # noqa: RUF001
        "unplaced": [
            "default/dbno longer fits 4 of 4 nowhere was on alder 4 NoClusterFit: 0/2 clusters are available:"
            " 2 cluster(s) did not match the placement cluster affinity constraint."
            " ClusterAffinity refused birch, cedar (birch: it is not listed in clusterNames)"
        ],
    }


def test_a_failure_opens_as_the_loss_of_that_cluster_alone(report):
    nodes = pooled(pool(2, 8), name="dogwood")
    objects = [*shop(), nodes, divided("queue", 2, only=["alder", "dogwood"], previous={"alder": 2}, resource=STATEFUL)]
    alone = shown(report(objects, "--without-cluster", "alder"))

    page = report(objects, "--each-failure", "cluster")

    assert page.texts("#rows .badge") == ["not survived", "survived", "survived", "survived"]
    page.follow("#rows .name")
    assert shown(page) == alone
    assert any(row.startswith("default/queueleaves its state behind") for row in alone["moves"])


def test_the_ranking_and_the_fleet_before_it_are_told_apart(report):
    page = report(shop(), [divided("model", 2, only=["elm"])], "--each-failure", "cluster")

    assert page.texts("h1, .tile, .scope") == [
        "Losing each cluster in turn",
        "Not survived 1 of 3 failures",
        "Most replicas lost 4 without alder",
        "Most bindings moved 1 without alder",
        "Unplaced already 1 not counted here",
        "Before any failure:",
    ]
    page.follow("#tab-moves")
    assert page.texts("h1, #verdict, #status") == [
        "Before any failure",
        "1 binding would stay unplaced.",
        "Nothing moves.",
    ]
    page.back()
    page.follow(".tile:nth-child(2)")
    assert page.texts(".scope, #rows .badge") == ["Without alder:", "no longer fits", "unplaced before too"]
    assert page.texts("#rows td")[-1].startswith("As decided before this failure: NoClusterFit")


def test_a_search_finds_reasons_and_badges_and_points_to_other_tabs(report):
    crowd = [divided(f"db-{number}", 1, only=["birch"]) for number in range(6)]
    page = report(shop(), crowd, "--each-failure", "cluster")

    page.search("not survived")
    assert page.texts("#rows a.name") == ["birch", "alder"]
    page.search("db-5 clusterNames")
    assert "it is not listed in clusterNames" in page.texts("#rows details")[0]
    assert page.texts("#rows details .name")[0] == "default/db-5"
    page.search("east")
    assert page.texts("#status") == ["No match in Failures. See Clusters 1"]
    page.follow("#status a")
    assert page.texts("#rows .name") == ["cedar"]
    page.search("nowhere")
    assert page.texts("#status") == ["Nothing matches."]


def test_a_click_on_a_cluster_lists_its_own_bindings(report):
    clusters = [cluster("prod-1", 4), cluster("prod-10", 4)]
    page = report(clusters, [divided("web", 3, only=["prod-1"]), divided("prod-1", 1, only=["prod-10"])])

    page.follow("#rows .name")
    assert page.texts("#rows .name") == ["default/web"]
    page.follow("#chosen a")
    assert page.texts("#rows .name") == ["default/prod-1", "default/web"]


def test_an_unplaced_row_says_what_is_left_and_what_is_new(report):
    three = binding_object("accounts", replicas=2, requests={"cpu": "1"}, placement=spread(3, 3))
    pinned = divided("pinned", 3, previous={"alder": 1, "birch": 2}, scheduling={"move": "Never"})
    objects = [*fleet(), three, pinned, divided("model", 2, only=["elm"])]

    page = report(objects, "--without-cluster", "alder")

    page.follow("#tab-unplaced")
    assert page.texts("#rows td:not(:last-child)") == [
        *("default/pinnedno longer fits", "1 of 3", "birch 2 was on alder 1birch 2"),
        *("default/accountsruns, but not as asked", "none", "birch 2cedar 2 was on alder 2birch 2cedar 2"),
        *("default/modelunplaced before too", "2 of 2", "nowhere"),
    ]
    why = page.texts("#rows td")[-1]
    assert "0/2 clusters" in why
    assert "refused birch, cedar (" in why


def test_stuck_and_leaving_replicas_are_shown(report):
    found = shown(report(stuck_on_alder(), [serving({"alder": 3}, name="api", rules=only("birch"))]))

    assert {"Replicas stuck 2 reported in the input", "Replicas leaving 3 until moves end"} < set(found["summary"])
    assert found["bindings"][0] == "default/api birch 3 leaving alder 3 3/3 ready 3"
    assert found["bindings"][1].startswith("default/webstuck replicas move alder 4birch 2 4/6 ready stuck on alder 2")
    assert any(row.startswith("alder2 stuck3 leaving ") for row in found["clusters"])


def test_stuck_replicas_with_nowhere_to_go_spoil_the_verdict(report):
    alder, _, binding = stuck_on_alder()

    assert report([alder, binding]).texts("#verdict") == ["Everything is placed, but 2 replicas would stay stuck."]


def test_the_largest_free_node_is_one_that_ordinary_work_can_use(report):
    alder = pooled(pool(2, 8), pool(1, 64, name="spot", taints=[SPOT]), name="alder")
    birch = pooled(pool(1, 2), name="birch")
    dogwood = pooled(
        pool(1, 8, more={"memory": "4Gi"}), pool(1, 2, name="deep", more={"memory": "1Ti"}), name="dogwood"
    )
    bindings = [divided("web", 6, only=["alder"]), divided("db", 2, only=["birch"])]

    page = report([alder, birch, cluster("cedar", 10), dogwood], bindings)

    assert page.texts("#rows .name, #rows td[data-label='Largest free node']") == [
        *("birch", "none"),
        *("alder", "5 cores"),
        *("cedar", "not known"),
        *("dogwood", "8 cores, 4 GiB 2 cores, 1 TiB"),
    ]


def test_a_live_report_has_the_bindings_that_stay(report, simulate, server, control_plane):
    objects = shop()
    server.apply(*objects[:3], *simulate(objects, "-o", "json").json["items"])

    page = report("--live", "--kubeconfig", control_plane.kubeconfig, "--each-failure", "region")

    page.follow("#tab-bindings")
    assert page.texts("#rows tr") == ["default/db alder 4 4", "default/web alder 2birch 2cedar 4 8"]
    page.follow("#tab-failures")
    page.follow("#rows .name")
    assert page.texts("h1, #rows .chip") == ["Without region west", "alder −2", "birch −2", "cedar +4 (4 → 8)"]  # noqa: RUF001


def test_a_narrow_window_hides_and_breaks_nothing(report):
    page = report("-f", SAMPLES, "--without-region", "eu-central-1", "--each-failure", "cluster")

    for width in (720, 380):
        page.resize(width)
        for tab in ("clusters", "bindings", "moves", "unplaced", "failures"):
            page.follow(f"#tab-{tab}")
            assert page.evaluate(SPILT_OR_BROKEN) == [], (width, tab)


def test_back_a_reload_and_the_keyboard_keep_the_place(report):
    clusters = [cluster(f"c{number:02}", 10) for number in range(40)]
    page = report(clusters, [binding_object(f"agent-{number:02}", replicas=1) for number in range(20)])

    page.follow("#rows tr:last-child .name")
    assert page.evaluate("[location.hash, scrollY]") == ["#tab=bindings&cluster=c39", 0]
    page.back()
    assert page.texts("[aria-current]") == ["Clusters40"]
    assert page.evaluate("scrollY") > 1000

    page.follow_by_key("#tab-bindings")
    page.search("agent-1")
    page.follow_by_key("th a")
    page.follow_by_key(":focus")
    page.reload()
    assert page.texts("#status, #rows tr:first-child .name") == ["default/agent-19", "10 of 10"]
    page.enter("button.chip")
    assert page.texts(":focus") == ["c08 1"]
    page.follow_by_key(":focus")
    assert page.evaluate("document.activeElement.id") == "table"


def test_names_and_messages_stay_text(report):
    markup = "</script><img src=x onerror=\"document.title='run'\"><!--<script>$data & \u2028"
    taints = [{"key": "k", "value": markup, "effect": "NoSchedule"}]
    clusters = [cluster("alder", 4, markup), cluster("birch", 4, taints=taints)]

    page = report(clusters, [divided("web", 2)], "--without-region", markup)

    for tab in ("unplaced", "clusters"):
        page.follow(f"#tab-{tab}")
        assert markup in page.evaluate("document.querySelector('#rows').textContent")
        assert page.evaluate("[document.images.length, document.scripts.length]") == [0, 2]
    assert markup in page.evaluate("document.querySelector('h1').textContent")


def test_a_thousand_clusters_are_paged_searched_and_sorted(report):
    clusters = [cluster(f"c{number:03}", number + 1, f"region-{number % 8}") for number in range(1000)]

    page = report(clusters, [binding_object("agent", replicas=1, requests={"cpu": "1"})])

    assert page.texts("#status, #rows tr:first-child .name") == ["c000", "100 of 1,000"]
    page.click("#more")
    assert page.texts("#status") == ["300 of 1,000"]
    page.follow("th a")
    page.follow("th a")
    assert page.texts("#rows tr:first-child .name") == ["c999"]
    page.search("REGION-3 c99")
    assert page.texts("#rows .name") == ["c995"]
    page.search("c987")
    page.follow("#tab-bindings")
    assert page.texts("#rows .chip")[0] == "c987 1"


def test_it_follows_the_system_theme_until_told_otherwise(report):
    page = report(shop(), scheme="dark")
    dark = page.evaluate(BACKGROUND)

    page.click("#theme")

    assert (dark, page.evaluate(BACKGROUND)) == ("rgb(14, 18, 24)", "rgb(245, 246, 248)")
