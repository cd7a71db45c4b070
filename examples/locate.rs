//! Finds a control on a screenshot: `cargo run --example locate examples/kiosk/menu.png "the Tea button"`

use handeye::{Agent, Options};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [image, words] = &arguments[..] else { return Err("give an image and some words".into()) };
    let agent = Agent::new(Options::default()).await?;
    let picture = agent.see(image)?;
    for element in picture.elements() {
        println!("{} {:?} at {:?}", element.kind, element.text, element.bounds);
    }
    let [x, y] = agent.locate(&picture, words)?.point.ok_or("nothing on the screen is like those words")?;
    println!("click at {x}, {y}");
    Ok(())
}
