//! The one way to a large model: every question is scrubbed, counted against the cap, and recorded.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use futures::future::join_all;
use image::RgbImage;

use crate::domain::{Error, Result};
use crate::llm::{Client, Part, Prompt, Reply, Usage};
use crate::skill::Situation;
use crate::trajectory::{Exchange, Recorder};

/// Rough sizes of a token, to stop before a call that would pass the cap.
const BYTES_A_TOKEN: usize = 4;
const PIXELS_A_TOKEN: u32 = 28 * 28;
const SHORTEST_REPLY: u64 = 32;

pub struct Counsel<'a> {
    pub recorder: &'a Recorder,
    most_tokens: Option<u64>,
    spent: Mutex<(usize, Usage)>,
}

impl<'a> Counsel<'a> {
    pub fn new(recorder: &'a Recorder, most_tokens: Option<u64>) -> Self {
        Self { recorder, most_tokens, spent: Mutex::default() }
    }

    /// The calls made so far, and their tokens.
    pub fn spent(&self) -> (usize, Usage) {
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The screenshot as it is stored, with secrets painted over.
    pub fn picture(&self, situation: &Situation) -> Arc<RgbImage> {
        Arc::new(self.recorder.masked(&situation.frame.image, situation.screen, situation.masks).into_owned())
    }

    /// Asks the same thing `count` times at once. Fails only if every call does.
    pub async fn ask(
        &self,
        client: &Client,
        role: &'static str,
        situation: &Situation<'_>,
        mut prompt: Prompt,
        count: usize,
    ) -> Result<Vec<Reply>> {
        prompt.system = self.recorder.scrub(&prompt.system);
        for part in &mut prompt.parts {
            if let Part::Text(text) = part {
                *text = self.recorder.scrub(text);
            }
        }
        prompt.most_tokens = self.room_for_a_reply(client, &prompt, count)?;
        let step = situation.steps.len() + 1;
        let asked = join_all((0..count).map(|_| self.ask_once(client, role, step, &prompt))).await;
        let failure = asked.iter().find_map(|reply| reply.as_ref().err()).cloned();
        let replies: Vec<Reply> = asked.into_iter().flatten().collect();
        failure.filter(|_| replies.is_empty()).map_or(Ok(replies), Err)
    }

    async fn ask_once(
        &self,
        client: &Client,
        role: &'static str,
        step: usize,
        prompt: &Prompt,
    ) -> Result<Reply> {
        let began = Instant::now();
        self.spent.lock().unwrap_or_else(PoisonError::into_inner).0 += 1;
        let reply = client.ask(prompt).await;
        if let Ok(reply) = &reply {
            self.spent.lock().unwrap_or_else(PoisonError::into_inner).1 += reply.usage;
        }
        let (model, took) = (client.name(), began.elapsed());
        self.recorder.call(&Exchange { step, role, model, prompt, reply: &reply, took })?;
        reply
    }

    fn room_for_a_reply(&self, client: &Client, prompt: &Prompt, count: usize) -> Result<u32> {
        let Some(cap) = self.most_tokens else { return Ok(prompt.most_tokens) };
        let size = |part: &Part| match part {
            Part::Text(text) => (text.len() / BYTES_A_TOKEN) as u64,
            Part::Image(image) => {
                let (width, height) = client.size_sent(image.dimensions());
                u64::from(width * height / PIXELS_A_TOKEN)
            }
        };
        let question =
            (prompt.system.len() / BYTES_A_TOKEN) as u64 + prompt.parts.iter().map(size).sum::<u64>();
        let (_, Usage { input, output, .. }) = self.spent();
        match (cap.saturating_sub(input + output) / count as u64).saturating_sub(question) {
            ..SHORTEST_REPLY => Err(Error::limit(
                format!("The next call to the model would pass the limit of {cap} tokens"),
                "Raise --max-tokens",
            )),
            room => Ok(room.min(prompt.most_tokens.into()) as u32),
        }
    }
}
