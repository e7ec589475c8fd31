//! Prints the milliseconds that 100 passes over a file of notifications take, into `Value` or into the generated types.

use std::hint::black_box;
use std::time::Instant;

use codex_app_server_protocol::{Frame, ServerNotification};

fn time<T: serde::de::DeserializeOwned>(text: &str) {
    let lines: Vec<_> = text.lines().collect();
    let start = Instant::now();
    for line in lines.iter().cycle().take(100 * lines.len()) {
        black_box(serde_json::from_str::<T>(line).unwrap());
    }
    println!("{}", start.elapsed().as_secs_f64() * 1000.0);
}

fn main() {
    let [_, into, file] = &std::env::args().collect::<Vec<_>>()[..] else { panic!("usage: decode value|typed FILE") };
    let text = std::fs::read_to_string(file).unwrap();
    if into == "value" {
        time::<serde_json::Value>(&text);
    } else {
        time::<Frame<ServerNotification>>(&text);
    }
}
