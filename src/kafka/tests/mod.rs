mod link;
mod shapes;
