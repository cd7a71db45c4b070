//! Drives a surface of your own: `cargo run --example own_surface`
//!
//! This one is a drinks kiosk of three screens. A real one would talk to a VNC server, an emulator or a capture card.

use std::future::pending;
use std::io;

use handeye::{Agent, Input, Options, Outcome, Screenshot, Surface, Task};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kiosk {
    Menu,
    Tea,
    Pouring,
}

impl Surface for Kiosk {
    fn name(&self) -> &str {
        "drinks kiosk"
    }

    async fn capture(&mut self) -> io::Result<Screenshot> {
        let png: &[u8] = match self {
            Self::Menu => include_bytes!("kiosk/menu.png"),
            Self::Tea => include_bytes!("kiosk/tea.png"),
            Self::Pouring => include_bytes!("kiosk/pouring.png"),
        };
        let picture = image::load_from_memory(png).map_err(io::Error::other)?.into_rgb8();
        Screenshot::from_rgb(picture.width(), picture.height(), picture.into_raw()).map_err(io::Error::other)
    }

    async fn perform(&mut self, input: Input) -> io::Result<()> {
        let Input::Click { at: [x, y], .. } = input else { return Err(io::ErrorKind::Unsupported.into()) };
        *self = match (*self, x as u32, y as u32) {
            (Self::Menu, 170..290, 110..150) => Self::Tea,
            (Self::Tea, 30..150, 110..150) => Self::Menu,
            (Self::Tea, 170..290, 110..150) => Self::Pouring,
            (unchanged, ..) => unchanged,
        };
        Ok(())
    }
}

async fn order(words: &str, kiosk: &mut Kiosk) -> Result<Outcome, Box<dyn std::error::Error>> {
    let (home, mut options) = (tempfile::tempdir()?, Options::default());
    options.home = home.path().to_owned();
    let agent = Agent::new(options).await?;
    Ok(agent.run_on(kiosk, &Task::from_words(words), |event| println!("{event:?}"), pending()).await?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let outcome = order("Click Tea, click Start and tell me the price", &mut Kiosk::Menu).await?;
    println!("{}: {}\nanswer: {}", outcome.status, outcome.reason, outcome.answer);
    Ok(())
}

#[cfg(test)]
mod tests {
    use handeye::Status;

    use super::*;

    #[tokio::test]
    async fn the_tea_is_poured() {
        let mut kiosk = Kiosk::Menu;
        let outcome = order("Click Tea, click Start and tell me the price", &mut kiosk).await.unwrap();
        assert_eq!((outcome.status, outcome.answer, kiosk), (Status::Done, "1.80".into(), Kiosk::Pouring));
    }

    #[tokio::test]
    async fn a_dead_button_or_input_that_is_not_taken_is_no_success() {
        for words in ["Click Coffee", "Press Enter"] {
            let outcome = order(words, &mut Kiosk::Menu).await.unwrap();
            assert!(matches!(outcome.status, Status::Failed | Status::Unverified), "{outcome:?}");
        }
    }
}
