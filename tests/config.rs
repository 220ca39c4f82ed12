//! Flags, refusals and exit codes, through the binary. No broker is needed.

use std::net::TcpListener;
use std::process::Command;

const ONE_CLUSTER: &str = "clusters:\n  - name: prod\n    bootstrap: kafka:9092\n";

#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn assert_prints(&self, text: &str) {
        assert!(self.code == Some(0) && self.stdout.contains(text), "wanted {text:?} in {self:?}");
    }

    #[track_caller]
    fn assert_refused(&self, text: &str) {
        assert!(
            self.code == Some(2) && self.stdout.is_empty() && self.stderr.contains(text),
            "wanted {text:?} in {self:?}"
        );
    }
}

/// Runs in a folder of its own, where `lagwatch.yaml` holds `file`.
fn run(file: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lagwatch.yaml"), file).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_lagwatch"));
    let output = command.current_dir(&folder).args(flags.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn check(file: impl AsRef<[u8]>, flags: &str) -> Outcome {
    run(file, &format!("--config.check --config.file lagwatch.yaml {flags}"))
}

#[test]
fn the_example_is_valid() {
    check(include_str!("../config.example.yaml"), "").assert_prints("cluster staging: staging-1:9092,staging-2:9092");
}

#[test]
fn the_version_is_printed() {
    run("", "--version").assert_prints(concat!("lagwatch ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn servers_alone_are_a_complete_set_up() {
    run("", "--config.check --kafka.server a:1,b:2 --kafka.server=PLAINTEXT://c:3")
        .assert_prints("cluster default: a:1,b:2,c:3, polled every 10s\nmetrics: :9308/metrics\n");
    run("", "").assert_refused("no clusters to watch: pass --kafka.server");
}

#[test]
fn a_flag_overrides_the_file() {
    let file = format!("{ONE_CLUSTER}poll: {{interval: 1m}}\nweb: {{listen_address: ':1', telemetry_path: /a}}");
    check(&file, "").assert_prints("every 1m\nmetrics: :1/a\n");
    check(&file, "--poll.interval 2s --web.listen-address [::1]:0 --web.telemetry-path /b")
        .assert_prints("every 2s\nmetrics: [::1]:0/b\n");
}

#[test]
fn servers_beside_a_file_need_at_most_one_cluster() {
    let flag = "--kafka.server a:1";
    check("poll: {interval: 3s}", flag).assert_prints("cluster default: a:1, polled every 3s");
    check(ONE_CLUSTER, flag).assert_prints("cluster prod: a:1,");
    check("clusters: [{name: prod}]", flag).assert_prints("cluster prod: a:1,");
    check(format!("{ONE_CLUSTER}  - bootstrap: b:2"), flag).assert_refused("--kafka.server could mean any of them");
}

#[test]
fn a_bad_line_is_refused_with_its_place_and_cause() {
    for (line, column, cause) in [
        ("pol: {}", 1, "unknown field `pol`"),
        ("    topic: {}", 5, "unknown field `topic`"),
        ("policies: [{match: {groups: a}}]", 21, "unknown field `groups`"),
        ("poll: 10s", 7, "expected `key: value` pairs"),
        ("policies: {alerts: false}", 11, "expected a list"),
        ("policies: [{match: {group: [a, b]}}]", 28, "expected a single value"),
        ("    topics: {exclude: *-changelog}", 23, "a leading * refers to an anchor"),
        ("    name: again", 5, "duplicate"),
        ("  - {name: prod, bootstrap: 'b:1'}", 5, "duplicate cluster name \"prod\", also at line 2"),
        ("  - name: ' '", 11, "bad cluster name"),
        ("  - name: other", 5, "cluster \"other\" has no `bootstrap` address"),
        ("  - bootstrap: [a:1, b]", 22, "bad address \"b\": it has no port"),
        ("  - bootstrap: [::1]:9092", 17, "bad address \"::1\": write an IPv6 address in quotes"),
        ("  - bootstrap: http://a:1", 16, "bad address \"http://a:1\": the only prefix"),
        ("    topics: {include: [a, '(']}", 27, "bad regex `(`: unclosed group"),
        ("    topics: {include: 'a)|(b'}", 23, "bad regex `a)|(b`: unopened group"),
        ("    topics: {include: ''}", 23, "the regex is empty"),
        ("    labels: {a: b, my-team: c}", 20, "bad label name \"my-team\": use only letters"),
        ("    labels: {1st: a}", 14, "bad label name \"1st\": use only letters"),
        ("    labels: {__name__: a}", 14, "bad label name \"__name__\": Prometheus reserves"),
        ("policies: [{labels: {severity: a}}]", 22, "bad label name \"severity\": it is already used"),
        ("poll: {interval: 30}", 18, "bad duration \"30\": add a unit, as in 30s"),
        ("poll: {interval: soon}", 18, "bad duration \"soon\": write numbers with the units"),
        ("poll: {interval: 5M}", 18, "bad duration \"5M\": M could mean minutes or months"),
        ("poll: {interval: 0s}", 18, "bad duration \"0s\": it must be from 1ms to 365d"),
        ("poll: {interval: 366d}", 18, "bad duration \"366d\": it must be from 1ms to 365d"),
        ("poll: {interval: 18446744073709551615s1000ms}", 18, "bad duration"),
        ("metrics: {per_partition: some}", 26, "per_partition must be auto, all or none"),
        ("web: {listen_address: 9308}", 23, "bad listen address \"9308\": write it as HOST:PORT or :PORT"),
        ("web: {telemetry_path: /-/ready}", 23, "bad telemetry path \"/-/ready\": it collides"),
    ] {
        check(format!("{ONE_CLUSTER}{line}\n"), "")
            .assert_refused(&format!("lagwatch.yaml: line 4, column {column}: {cause}"));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_its_name() {
    for empty in ["", "\n# clusters:\n"] {
        check(empty, "").assert_refused("lagwatch.yaml: the file is empty");
    }
    check(b"clusters: [{name: caf\xe9}]", "").assert_refused("lagwatch.yaml: the file is not UTF-8");
    check("clusters: []", "").assert_refused("lagwatch.yaml: no clusters");
    run("", "--config.file absent.yaml").assert_refused("absent.yaml: cannot read the file");
}

#[test]
fn a_file_may_hold_one_mebibyte() {
    let full = ONE_CLUSTER.to_owned() + &"\n".repeat((1 << 20) - ONE_CLUSTER.len());
    check(&full, "").assert_prints("cluster prod");
    check(full + "\n", "").assert_refused("lagwatch.yaml: the file is larger than the limit of 1 MiB");
}

#[test]
fn an_error_shows_no_password() {
    for rest in ["    pasword: hunter2", "    labels: {password: hunter2, job: a}", "  - bootstrap: me:hunter2@a:1"] {
        let outcome = check(format!("{ONE_CLUSTER}{rest}"), "");
        outcome.assert_refused("line 4");
        assert!(!outcome.stderr.contains("hunter2"), "{outcome:?}");
    }
}

#[test]
fn a_bad_flag_is_refused_with_its_name_and_cause() {
    for (flag, value, cause) in [
        ("--kafka.server", "kafka", "it has no port"),
        ("--poll.interval", "10", "add a unit"),
        ("--web.listen-address", ":65536", "from 0 to 65535"),
        ("--web.telemetry-path", "metrics", "must start with /"),
        ("--web.telemetry-path", "/", "collides"),
        ("--web.telemetry-path", "/api/v1/events", "collides"),
        ("--log.level", "loud", "debug, info, warn, error"),
        ("--log.format", "xml", "logfmt, json"),
    ] {
        let outcome = check(ONE_CLUSTER, &format!("{flag} {value}"));
        outcome.assert_refused(flag);
        outcome.assert_refused(cause);
    }
}

#[test]
fn a_failure_at_run_time_is_logged_and_exits_with_1() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let outcome = run("", &format!("--kafka.server {address} --web.listen-address {address} --log.format json"));
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    let line: serde_json::Value = serde_json::from_str(outcome.stderr.lines().last().unwrap()).unwrap();
    assert_eq!(line["level"], "ERROR");
    assert!(line["message"].as_str().unwrap().contains(&address.to_string()), "{line}");
}

fn check_properties(text: impl AsRef<[u8]>) -> Outcome {
    run(text, "--config.check --command-config lagwatch.yaml")
}

const PROPERTIES: &str = "# For Kafka's tools\nbootstrap.servers=SASL_SSL://kafka:9093\nsecurity.protocol=SASL_SSL\n\
    sasl.mechanism=SCRAM-SHA-512\nlinger.ms=5\nsasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule \
    required \\\n  username=\"watch\" \\\n  password=\"hunter2\";\n";

#[test]
fn a_properties_file_is_a_whole_set_up_however_it_is_saved() {
    let spaced = PROPERTIES.replace(";\n", ";  \n\n").replace("protocol=SASL_SSL", "Protocol : sasl_ssl ");
    for text in [PROPERTIES.into(), format!("\u{feff}{PROPERTIES}"), PROPERTIES.replace('\n', "\r\n"), spaced] {
        check_properties(text).assert_prints("cluster default: kafka:9093 (TLS, SCRAM-SHA-512)");
    }
}

#[test]
fn a_security_setting_that_cannot_be_honoured_is_refused_without_a_secret() {
    for (outcome, cause) in [
        (
            check_properties(format!("{PROPERTIES}ssl.engine.factory.class=x")),
            "ssl.engine.factory.class is not supported",
        ),
        (
            check_properties(PROPERTIES.replace("username", "tokenauth=true username")),
            "the option tokenauth is not supported",
        ),
        (check_properties(PROPERTIES.replace("hunter2", "a\"hunter2=b")), "unknown text follows a value"),
        (check_properties(PROPERTIES.replace("SCRAM-SHA-512", "")), "the module must be Krb5LoginModule"),
        (check_properties(PROPERTIES.replace(" \\\n", "\n")), "does not end with ;"),
        (check_properties(PROPERTIES.replace("security.protocol=SASL_SSL\n", "")), "security.protocol is not"),
        (check_properties(format!("{PROPERTIES}ssl.truststore.location=lagwatch.yaml")), "holds no certificate"),
        (
            check(format!("{ONE_CLUSTER}    sasl: {{mechanism: plain, password:hunter2}}"), ""),
            "a space after the key `password`",
        ),
        (check(format!("{ONE_CLUSTER}    sasl: {{mechanism: plain, password: hunter2}}"), ""), "needs a user name"),
        (
            check(format!("{ONE_CLUSTER}    sasl: {{mechanism: plain, username: a, password_env: UNSET_HERE}}"), ""),
            "UNSET_HERE is not set",
        ),
        (
            run("basic_auth_users: {a: hunter2}", "--config.check --kafka.server a:1 --web.config.file lagwatch.yaml"),
            "not a bcrypt hash",
        ),
    ] {
        outcome.assert_refused(cause);
        assert!(!outcome.stderr.contains("hunter2"), "{outcome:?}");
    }
}

#[test]
fn the_flags_of_kafka_exporter_are_known_only_in_its_mode() {
    let flags =
        "--config.check --no-offset.show-all --sasl.handshake=false --no-tls.enabled --topic.workers 5 --tls.ca-file=";
    run("", flags).assert_refused("unexpected argument '--no-offset.show-all'");
    run("", &format!("--metrics.compat kafka_exporter {flags}")).assert_prints("cluster default: kafka:9092, polled");
}

#[test]
fn a_flag_of_kafka_exporter_that_cannot_be_honoured_is_refused_with_the_reason() {
    for (flags, reason) in [
        ("--use.consumelag.zookeeper", "offsets that are kept in ZooKeeper"),
        ("--sasl.enabled", "it needs --sasl.mechanism"),
        ("--server.tls.enabled", "it needs --server.tls.cert-file"),
        ("--topic.filter=(", "bad regex `(`"),
        ("--kafka.labels=topic=a", "those families have it already"),
        ("@absent", "absent: cannot read the file"),
    ] {
        run("", &format!("--config.check --metrics.compat=kafka_exporter {flags}")).assert_refused(reason);
    }
}

#[test]
fn kafka_exporters_arguments_can_come_from_a_file_however_it_was_saved() {
    let file = "\u{feff}# Ours\r\n--kafka.server=a:1 \r\n\r\n--sasl.enabled\r\n--sasl.mechanism\r\nSCRAM-sha512\r\n\
                --sasl.username=watch\r\n--sasl.password=two words\r\n";
    run(file, "--config.check --metrics.compat=kafka_exporter @lagwatch.yaml").assert_prints("a:1 (SCRAM-SHA-512)");
}

#[test]
fn completions_and_the_man_page_have_the_flags_of_every_command() {
    for shell in ["bash", "zsh", "fish"] {
        run("", &format!("completions {shell}")).assert_prints("web.listen-address");
    }
    for text in [r"web.listen\-address", "LAGWATCH EVENTS", r"\-\-force"] {
        run("", "man").assert_prints(text);
    }
}
