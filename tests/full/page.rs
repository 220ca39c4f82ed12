//! The status page in Chromium, with names that would be markup if they could.

use anyhow::Result;
use lagwatch_lab::browser::Browser;
use lagwatch_lab::process::Signal;
use lagwatch_lab::workload::{ConsumerSpec, Records, Topic};
use lagwatch_lab::{Kafka, Spec};
use serde_json::json;

use crate::watch;

const HOSTILE: &str =
    r#"<img src=x onerror=alert(1)>"'&group=a#</script>/../ %41+{{ ü }}_with_no_space_to_break_at_for_a_long_while"#;
const TAB: &str = "\u{e004}";
const ENTER: &str = "\u{e007}";

#[test]
fn the_page_can_be_used_by_keyboard_and_on_a_phone_and_says_when_it_is_out_of_date() -> Result<()> {
    let (kafka, browser) = (Kafka::start(Spec::default().brokers(1))?, Browser::start()?);
    let mut watcher = watch(&kafka, "", "")?;
    let home = format!("http://{}/", watcher.address());
    let shows = |text: &str| browser.wait_for(&format!("document.body.innerText.includes({})", json!(text)));
    browser.open(&home)?;
    shows("There are no consumer groups")?;

    let client = kafka.client()?;
    client.create_topic(Topic::new("orders", 2))?;
    client.produce(&Records::to("orders", 0..2), 1000)?;
    let _member = client.spawn_consumer(ConsumerSpec::new("billing", "orders").set("client.id", HOSTILE), 1000)?;
    client.commit(HOSTILE, "orders", &[(0, 900)])?;
    shows(HOSTILE)?;
    client.commit(HOSTILE, "orders", &[(0, 100)])?;
    browser.wait_for("document.querySelector('tbody tr').innerText.includes('was reset')")?;

    browser.press("/ONERROR")?;
    browser.wait_for("location.search == '?search=ONERROR' && document.querySelectorAll('tbody tr').length == 1")?;
    // Past the status filter, the theme and the cluster.
    browser.press(&(TAB.repeat(4) + ENTER))?;
    browser.wait_for(&format!("document.querySelector('h1').textContent == {}", json!(HOSTILE)))?;
    browser
        .wait_for("document.querySelectorAll('figure path[d^=M]').length > 3 && !!document.querySelector('svg.log')")?;
    shows("went back from offset 900 to 100")?;

    let hostile_page = browser.evaluate("location.pathname.slice(1) + location.search")?;
    browser.resize(360, 740)?;
    for path in [
        "",
        hostile_page.as_str().unwrap(),
        "group?group=billing",
        "broker?broker=1",
        "events",
        "docs/runbooks/KafkaBrokerDown.md",
    ] {
        browser.open(&format!("{home}{path}"))?;
        assert_eq!(browser.evaluate("document.querySelectorAll('main img, main script').length")?, 0, "{path}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth")?, true, "{path} is too wide");
    }
    assert_eq!(browser.errors()?, json!([]));

    let background = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let light = background()?;
    browser.evaluate("document.getElementById('theme').click()")?;
    browser.open(&home)?;
    assert_ne!(background()?, light, "the choice of theme lasts");
    watcher.stop(Signal::TERM)?;
    shows("lagwatch does not answer")
}
