//! The verdicts on brokers, and the totals of groups, from scripted findings on simulated time.

mod evidence;
mod flapping;
mod holds;
mod minimums;
mod partial;
mod scene;
