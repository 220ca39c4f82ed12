//! An answer that is decoded only on demand, since telling that it is the same as the last is far cheaper.

use std::hash::BuildHasher;
use std::marker::PhantomData;

use bytes::Bytes;
use foldhash::quality::FixedState;
use kafka_protocol::protocol::VersionRange;

use super::shape::Field;
use super::{Api, Error};

pub struct Deferred<R>(pub R);

pub struct Undecoded<R> {
    body: Bytes,
    version: i16,
    request: PhantomData<R>,
}

impl<R: Api> Undecoded<R> {
    pub fn digest(&self) -> u64 {
        FixedState::default().hash_one(&self.body)
    }

    pub fn decode(&self) -> Result<R::Answer, Error> {
        let version = self.version;
        R::read(self.body.clone(), version).map_err(|reason| Error::Decode { api: R::NAME, version, reason })
    }
}

impl<R: Api> Api for Deferred<R> {
    const KEY: i16 = R::KEY;
    const NAME: &'static str = R::NAME;
    const SPOKEN: VersionRange = R::SPOKEN;
    const SHAPE: &'static [Field] = R::SHAPE;
    type Answer = Undecoded<R>;

    fn header_versions(version: i16) -> (i16, i16) {
        R::header_versions(version)
    }

    fn write(&self, bytes: &mut Vec<u8>, version: i16) -> Result<(), String> {
        self.0.write(bytes, version)
    }

    fn read(body: Bytes, version: i16) -> Result<Undecoded<R>, String> {
        Ok(Undecoded { body, version, request: PhantomData })
    }
}
