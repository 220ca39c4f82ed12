//! A link against scripted brokers on in-memory pipes, with the clock paused.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Buf;
use kafka_protocol::messages::{ListGroupsRequest, MetadataRequest};
use prometheus::{IntCounterVec, Opts};
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::time::{Instant, sleep, timeout};

use crate::kafka::dialer::Stream;
use crate::kafka::{Dialer, Error, Link, frame};

const TIMEOUT: Duration = Duration::from_secs(5);
const PAST_BACKOFF: Duration = Duration::from_secs(2);

/// What a broker does with its next request. It hangs up when its script ends.
#[derive(Clone, Copy)]
enum Step {
    /// Expects a request of this version, and answers with this body.
    Answer(i16, &'static [u8]),
    /// Answers as `GROUPS` does, but after this long.
    Late(Duration),
    Raw(&'static [u8]),
}

/// Offers ListGroups 0 to 1, and Metadata 0 alone.
const HELLO: Step = Step::Answer(4, b"\0\0\x03\0\x10\0\0\0\x01\0\0\x03\0\0\0\0\0\0\0\0\0\0");
const NO_GROUPS: &[u8] = &[0; 10];
const GROUPS: Step = Step::Answer(1, NO_GROUPS);

async fn play(mut pipe: DuplexStream, script: Vec<Step>) {
    for step in script {
        let Ok(mut request) = frame::read(&mut pipe, "test").await else { return };
        let (_key, version, id) = (request.get_i16(), request.get_i16(), request.get_i32());
        let framed = |body: &[u8]| [&(body.len() as i32 + 4).to_be_bytes(), &id.to_be_bytes(), body].concat();
        let answer = match step {
            Step::Answer(expected, body) => {
                assert_eq!(version, expected);
                framed(body)
            }
            Step::Late(delay) => {
                sleep(delay).await;
                framed(NO_GROUPS)
            }
            Step::Raw(bytes) => bytes.to_vec(),
        };
        if pipe.write_all(&answer).await.is_err() {
            return;
        }
    }
}

fn dialer() -> Dialer {
    Dialer::new(TIMEOUT, IntCounterVec::new(Opts::new("requests", "Requests."), &["api"]).unwrap())
}

/// Each new connection gets the next script. Also returns the counter of requests.
fn scripted(scripts: &[&[Step]]) -> (Link, IntCounterVec) {
    let scripts = Mutex::new(scripts.iter().rev().map(|script| script.to_vec()).collect::<Vec<_>>());
    let mut dialer = dialer();
    dialer.transport = Box::new(move |_, _| {
        let (ours, theirs) = duplex(16);
        tokio::spawn(play(theirs, scripts.lock().unwrap().pop().expect("one connection too many")));
        Box::pin(async { Ok(Box::new(ours) as Box<dyn Stream>) })
    });
    let requests = dialer.requests.clone();
    (Link::new("broker:9092".parse().unwrap(), Arc::new(dialer)), requests)
}

async fn ask(link: &mut Link) -> Result<(), Error> {
    link.send(|_| ListGroupsRequest::default()).await.map(drop)
}

#[tokio::test]
async fn it_works_over_tcp_from_a_spawned_task() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string().parse().unwrap();
    tokio::spawn(async move {
        let (mut socket, _) = listener.accept().await.unwrap();
        let (mut ours, theirs) = duplex(16);
        tokio::spawn(play(theirs, vec![HELLO, GROUPS]));
        tokio::io::copy_bidirectional(&mut socket, &mut ours).await
    });
    let mut link = Link::new(address, Arc::new(Dialer { request_timeout: Duration::from_secs(120), ..dialer() }));
    let asked = tokio::spawn(async move { (ask(&mut link).await, link.version::<ListGroupsRequest>().await) });
    assert!(matches!(asked.await.unwrap(), (Ok(()), Ok(1))));
}

#[tokio::test(start_paused = true)]
async fn an_old_broker_is_asked_again_in_version_0() {
    let refusal = Step::Answer(4, b"\0\x23\0\0\0\0");
    let hello = Step::Answer(0, b"\0\0\0\0\0\x01\0\x10\0\0\0\0");
    let (mut link, requests) = scripted(&[&[refusal, hello, Step::Answer(0, &[0; 6])]]);
    ask(&mut link).await.unwrap();
    assert_eq!(["ApiVersions", "ListGroups"].map(|api| requests.with_label_values(&[api]).get()), [2, 1]);
}

#[tokio::test(start_paused = true)]
async fn a_request_that_cannot_be_sent_leaves_the_connection_good() {
    let (mut link, _) = scripted(&[&[HELLO, GROUPS]]);
    let error = link.send(|_| MetadataRequest::default()).await.unwrap_err();
    assert_eq!(error.to_string(), "Metadata is needed in a version from 1 to 13, but the broker offers 0 to 0");
    let too_new = link.send(|_| ListGroupsRequest::default().with_states_filter(vec!["Empty".into()])).await;
    assert!(matches!(too_new, Err(Error::Encode { version: 1, .. })));
    ask(&mut link).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_failure_is_named_and_repeated_until_the_backoff_ends() {
    for (step, message) in [
        (Step::Raw(b""), "the broker closed the connection during ListGroups"),
        (Step::Raw(b"\x0f\0\0\0half"), "the broker closed the connection during ListGroups"),
        (Step::Raw(b"\x15\x03\x03\0\x02\x02\x50"), "answered in TLS"),
        (Step::Raw(b"HTTP/1.1 400"), "answered in HTTP"),
        (Step::Raw(b"\x10\0\0\x01"), "claims 268435457 bytes"),
        (Step::Raw(b"\0\0\0\0"), "ends in the middle of the header"),
        (Step::Raw(b"\0\0\0\x04\0\0\0\x63"), "correlation id 99 instead of 2"),
        (Step::Answer(1, b"garbage"), "ends in the middle of groups"),
        (Step::Late(TIMEOUT + Duration::from_secs(1)), "no answer to ListGroups within 5s"),
    ] {
        let (mut link, _) = scripted(&[&[HELLO, step], &[HELLO, GROUPS]]);
        for _ in 0..2 {
            let error = ask(&mut link).await.unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
        sleep(PAST_BACKOFF).await;
        ask(&mut link).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_connection_closed_while_idle_is_replaced_once() {
    let (mut link, _) = scripted(&[&[HELLO, GROUPS], &[HELLO, GROUPS], &[HELLO]]);
    ask(&mut link).await.unwrap();
    ask(&mut link).await.unwrap();
    assert!(matches!(ask(&mut link).await, Err(Error::Closed { api: "ListGroups" })));
}

#[tokio::test(start_paused = true)]
async fn the_answer_to_a_cancelled_call_is_never_read() {
    let (mut link, _) = scripted(&[&[HELLO, Step::Late(TIMEOUT / 2), GROUPS], &[HELLO, GROUPS]]);
    timeout(TIMEOUT / 4, ask(&mut link)).await.unwrap_err();
    ask(&mut link).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_throttle_longer_than_the_timeout_is_waited_out() {
    let eight_seconds = Step::Answer(1, b"\0\0\x1f\x40\0\0\0\0\0\0");
    let (mut link, _) = scripted(&[&[HELLO, eight_seconds, GROUPS]]);
    ask(&mut link).await.unwrap();
    let start = Instant::now();
    timeout(TIMEOUT, ask(&mut link)).await.unwrap_err();
    ask(&mut link).await.unwrap();
    assert_eq!(start.elapsed().as_secs(), 8);
}
