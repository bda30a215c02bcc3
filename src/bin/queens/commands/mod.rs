//! One module for each command, and the parts that some of them share.

pub mod approximate;
pub mod audit;
pub mod bench;
pub mod check;
mod constraints;
pub mod construct;
pub mod count;
pub mod estimate;
mod heat_map;
mod history;
pub mod known;
pub mod list;
pub mod manual;
mod memory;
pub mod merge;
mod question;
mod random;
pub mod status;
mod totals;
pub mod verify;
