//! What only a person may answer: a CAPTCHA, or a second factor. They are known by the words that ask for them.

use crate::domain::words::mentions;
use crate::domain::{Element, Kind, Rect, Screen};

const TEST_OF_HUMANITY: &str = "not a robot|am human|i'm human|you are human|you're human|you are a human|you're a human|\
    select all images|select all squares|each image containing|all images containing|complete the puzzle|\
    characters you see|characters shown|characters in the image|characters in the picture|text in the image|\
    text from the image|code from the image|code in the image|letters in the image|letters you see|\
    complete the captcha|solve the captcha|enter the captcha|enter captcha";
const ONE_TIME_CODE: &str = "verification code|authentication code|authenticator code|authenticator app|one time code|\
    one time password|one time passcode|digit code|2fa code|two factor code|two step code|mfa code|sms code|login code|\
    sign in code|otp|totp|code we sent|code that we sent|code sent to|sent a code|sent you a code";
const APPROVAL: &str = "approve the sign in|approve sign in|approve this sign in|approve the request on|approve the login|\
    tap yes on|touch your security key|insert your security key|sent a notification to your";
/// A longer text is about such things, and asks for nothing.
const LONGEST_PROMPT: usize = 24;
/// A screen with more on it has other business too.
const FULLEST_WALL: usize = 30;
/// How far below its prompt an answer's box or picture may reach, in lines.
const REACH: f32 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Captcha,
    SecondFactor,
}

pub struct Challenge {
    pub sort: Sort,
    pub words: String,
    /// The prompt, and where it is answered.
    pub places: Vec<Rect>,
    /// The screen offers nothing else to do.
    pub is_a_wall: bool,
}

impl Challenge {
    /// One that has been answered is none.
    pub fn on(screen: &Screen) -> Option<Self> {
        screen.elements.iter().find_map(|element| Self::posed_by(screen, element))
    }

    fn posed_by(screen: &Screen, prompt: &Element) -> Option<Self> {
        let words = Some(prompt.name()).filter(|words| words.split(' ').count() <= LONGEST_PROMPT)?;
        // "Captcha site key" is a setting.
        let labels_a_captcha =
            prompt.kind == Kind::Field && mentions(words, "captcha") && !mentions(words, "key|secret");
        let sort = match prompt.kind {
            Kind::Link | Kind::Tab => return None,
            _ if labels_a_captcha || mentions(words, TEST_OF_HUMANITY) => Sort::Captcha,
            Kind::Field | Kind::Text if mentions(words, ONE_TIME_CODE) || mentions(words, APPROVAL) => {
                Sort::SecondFactor
            }
            _ => return None,
        };
        let line = prompt.first_line().height();
        let answers_it = |input: &&Element| match input.kind {
            _ if prompt.kind.is_input() || prompt.kind == Kind::Button => input.id == prompt.id,
            Kind::Checkbox => sort == Sort::Captcha && input.bounds.level_with(prompt.bounds),
            Kind::Field | Kind::Slider => {
                let is_for_a_code = input.label.as_deref().is_none_or(|label| {
                    label == prompt.text || mentions(label, "code|answer|characters|text|captcha")
                });
                is_for_a_code
                    && input.bounds.bottom > prompt.bounds.top
                    && input.bounds.gap(prompt.bounds) < REACH * line
            }
            _ => false,
        };
        let inputs: Vec<&Element> = screen.elements.iter().filter(answers_it).collect();
        let is_open = |input: &&Element| {
            !input.state.checked && (input.kind != Kind::Field || input.value().is_empty())
        };
        let has_other_inputs =
            screen.elements.iter().any(|it| it.kind.is_input() && inputs.iter().all(|own| own.id != it.id));
        let is_a_wall = !has_other_inputs && screen.elements.len() <= FULLEST_WALL;
        let mut places: Vec<Rect> = inputs.iter().map(|input| input.bounds).chain([prompt.bounds]).collect();
        let stands = match sort {
            _ if !inputs.is_empty() => inputs.iter().all(is_open),
            Sort::SecondFactor => is_a_wall && mentions(words, APPROVAL),
            // Pictures, or a box that sight did not find.
            Sort::Captcha => {
                let Rect { left, top, right, bottom } = prompt.bounds;
                let is_a_grid = mentions(words, "images|image|squares|puzzle");
                places.push(match is_a_grid {
                    true => {
                        Rect::new(left - 2.0 * line, top, right.max(left + 24.0 * line), bottom + 30.0 * line)
                    }
                    false => prompt.bounds.grown(4.0 * line, line),
                });
                is_a_wall || !words.ends_with(['.', '?']) || is_a_grid
            }
        };
        stands.then(|| Self { sort, words: words.to_owned(), places, is_a_wall })
    }

    pub fn covers(&self, bounds: Rect) -> bool {
        self.places.iter().any(|place| place.contains(bounds.centre()))
    }

    pub fn need(&self) -> String {
        let sort = match self.sort {
            Sort::Captcha => "a CAPTCHA",
            Sort::SecondFactor => "a second factor",
        };
        format!("The task needs a person for {sort}: \"{}\"", self.words)
    }
}
