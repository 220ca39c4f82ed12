mod link;
mod shapes;

pub use shapes::Codec;
