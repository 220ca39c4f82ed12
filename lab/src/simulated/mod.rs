//! A cluster that speaks Kafka's protocol from a model, for sizes and spans that real brokers cannot reach on one
//! machine. A product test compares it with real Kafka.

mod groups;
mod logs;
mod nodes;
mod world;

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread;

use anyhow::{Result, bail};
use bytes::{Buf, Bytes};
use kafka_protocol::messages::{ApiKey, RequestHeader, ResponseHeader};
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request};

pub use self::world::{Group, Reading, Topic, World};
use crate::{ports, wire};

/// Serves until the process ends.
pub struct Simulated(Arc<Shared>);

struct Shared {
    /// Broker 1's first.
    ports: Vec<u16>,
    world: RwLock<World>,
    /// Encoded once for each change of the world, as it is by far the largest answer.
    metadata: Mutex<Option<Vec<u8>>>,
}

/// One broker at one moment.
struct Node<'a> {
    id: i32,
    ports: &'a [u16],
    world: &'a World,
    now: i64,
}

impl Simulated {
    pub fn start(world: World) -> Result<Self> {
        let ports = (0..world.brokers).map(|_| ports::claim()).collect::<Result<_>>()?;
        let shared = Arc::new(Shared { ports, world: world.into(), metadata: Mutex::default() });
        for (broker, &port) in (1..).zip(&shared.ports) {
            let (listener, shared) = (TcpListener::bind(("127.0.0.1", port))?, shared.clone());
            thread::spawn(move || {
                for client in listener.incoming().flatten() {
                    let shared = shared.clone();
                    thread::spawn(move || shared.serve(broker, client));
                }
            });
        }
        Ok(Self(shared))
    }

    pub fn bootstrap(&self) -> String {
        format!("127.0.0.1:{}", self.0.ports[0])
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut World) -> T) -> T {
        let mut world = self.0.world.write().unwrap_or_else(PoisonError::into_inner);
        *self.0.metadata.lock().unwrap_or_else(PoisonError::into_inner) = None;
        change(&mut world)
    }
}

impl Shared {
    fn serve(&self, id: i32, mut client: TcpStream) -> Result<()> {
        client.set_nodelay(true)?;
        loop {
            let request = wire::read_frame(&mut client)?.into();
            let world = self.world.read().unwrap_or_else(PoisonError::into_inner);
            let answer = self.answer(&Node { id, ports: &self.ports, world: &world, now: world.now() }, request)?;
            let delay = world.delay;
            drop(world);
            thread::sleep(delay);
            wire::write_frame(&mut client, &answer)?;
        }
    }

    fn answer(&self, node: &Node<'_>, frame: Bytes) -> Result<Vec<u8>> {
        match ApiKey::try_from(frame.clone().try_get_i16()?) {
            Ok(ApiKey::Metadata) => {
                let mut cached = self.metadata.lock().unwrap_or_else(PoisonError::into_inner);
                let answer = cached.take().map_or_else(|| node.reply(frame.clone(), nodes::metadata), Ok)?;
                let correlation_id = &frame[4..8];
                Ok([correlation_id, &cached.insert(answer)[4..]].concat())
            }
            Ok(ApiKey::ApiVersions) => node.reply(frame, nodes::versions),
            Ok(ApiKey::DescribeCluster) => node.reply(frame, nodes::cluster),
            Ok(ApiKey::DescribeQuorum) => node.reply(frame, nodes::quorum),
            Ok(ApiKey::ListPartitionReassignments) => node.reply(frame, nodes::reassignments),
            Ok(ApiKey::ListOffsets) => node.reply(frame, logs::offsets),
            Ok(ApiKey::Fetch) => node.reply(frame, logs::fetch),
            Ok(ApiKey::DescribeConfigs) => node.reply(frame, logs::configs),
            Ok(ApiKey::DescribeLogDirs) => node.reply(frame, logs::dirs),
            Ok(ApiKey::ListGroups) => node.reply(frame, groups::list),
            Ok(ApiKey::DescribeGroups) => node.reply(frame, groups::describe),
            Ok(ApiKey::OffsetFetch) => node.reply(frame, groups::commits),
            key => bail!("{key:?} is not simulated"),
        }
    }
}

impl Node<'_> {
    fn reply<R: Request>(&self, mut frame: Bytes, answer: fn(&Self, R) -> R::Response) -> Result<Vec<u8>> {
        let version = frame.slice(2..).try_get_i16()?;
        let header = RequestHeader::decode(&mut frame, R::header_version(version))?;
        let mut reply = Vec::new();
        let header = ResponseHeader::default().with_correlation_id(header.correlation_id);
        header.encode(&mut reply, R::Response::header_version(version))?;
        answer(self, R::decode(&mut frame, version)?).encode(&mut reply, version)?;
        Ok(reply)
    }
}
