//! OpenCUA's reflective reasoning, written after the run by a generator, a reflector and a summariser.

use std::sync::Arc;

use image::{Rgb, RgbImage, imageops};
use serde::Deserialize;

use super::{Labeller, answer_of, of_type, picture};
use crate::collect::store::{Move, Reasoning, Reflection, Rollout, Summary};
use crate::domain::Result;
use crate::llm::Part;

const GENERATOR: &str = include_str!("../../../assets/prompts/reasoning.md");
const REFLECTOR: &str = include_str!("../../../assets/prompts/reflection.md");
const SUMMARISER: &str = include_str!("../../../assets/prompts/summary.md");
const HISTORY_LINES: usize = 20;
const PATCH_SIDE: u32 = 240;
const HIGHEST_SCORE: u8 = 10;

#[derive(Deserialize)]
struct Generated {
    observation: String,
    thought: String,
    action: String,
}

#[derive(Deserialize)]
struct Reflected {
    reflection: String,
    correct: bool,
    redundant: bool,
}

pub async fn on(rollout: &Rollout, labeller: &Labeller) -> Result<Reflection> {
    let (text, flag, whole) = (|| of_type("string"), || of_type("boolean"), || of_type("integer"));
    let mut steps: Vec<Reasoning> = Vec::new();
    for it in rollout.moves() {
        let so_far = account(rollout, &steps[steps.len().saturating_sub(HISTORY_LINES)..]);
        let mut parts = vec![Part::Text(format!("{so_far}\n\nThe action: {}", it.taken.summary))];
        parts.extend(
            marked(rollout.picture(&it.before)?, &it).into_iter().map(|image| Part::Image(Arc::new(image))),
        );
        // The thought is written without the screen that followed, so that it cannot know the future.
        let keys = [("observation", text()), ("thought", text()), ("action", text())];
        let Generated { observation, thought, action } =
            labeller.ask(GENERATOR, parts.clone(), &keys).await?;
        parts.truncate(2);
        parts.extend(it.after.map(|after| picture(rollout, &after)).transpose()?);
        let keys = [("reflection", text()), ("correct", flag()), ("redundant", flag())];
        let Reflected { reflection, correct, redundant } = labeller.ask(REFLECTOR, parts, &keys).await?;
        steps.push(Reasoning {
            step: it.step.number,
            observation,
            thought,
            action,
            correct,
            redundant,
            reflection,
        });
    }
    let mut parts = vec![Part::Text(format!("{}\n\n{}", account(rollout, &steps), answer_of(rollout)))];
    parts.extend(rollout.shots().last().map(|last| picture(rollout, last)).transpose()?);
    let keys = [
        ("actual_task", text()),
        ("natural_language_task", text()),
        ("alignment_score", whole()),
        ("efficiency_score", whole()),
        ("task_difficulty", whole()),
    ];
    let mut summary: Summary = labeller.ask(SUMMARISER, parts, &keys).await?;
    for score in [&mut summary.alignment_score, &mut summary.efficiency_score, &mut summary.task_difficulty] {
        *score = HIGHEST_SCORE.min(*score);
    }
    Ok(Reflection { written_by: labeller.name(), steps, summary })
}

fn account(rollout: &Rollout, steps: &[Reasoning]) -> String {
    let lines: String = steps.iter().map(|it| format!("\n- {} {}", it.action, it.reflection)).collect();
    format!(
        "Task:\n{}\n\nSteps taken:{}",
        rollout.instruction(),
        if lines.is_empty() { " none" } else { &lines }
    )
}

/// The screenshot with a red ring where the action aims, and that place enlarged.
fn marked(mut image: RgbImage, it: &Move) -> Vec<RgbImage> {
    let Some([left, top, right, bottom]) = it.taken.aim.as_ref().map(|aim| aim.bounds) else {
        return vec![image];
    };
    let [x, y] = [left.midpoint(right), top.midpoint(bottom)].map(|at| at.max(0).cast_unsigned());
    let [from_x, from_y] = [(x, image.width()), (y, image.height())]
        .map(|(at, side)| at.saturating_sub(PATCH_SIDE / 2).min(side.saturating_sub(PATCH_SIDE)));
    let patch = imageops::crop_imm(&image, from_x, from_y, PATCH_SIDE, PATCH_SIDE).to_image();
    for (across, down) in
        (0..patch.width()).flat_map(|across| (0..patch.height()).map(move |down| (across, down)))
    {
        let (at_x, at_y) = (from_x + across, from_y + down);
        if (14.0..17.0).contains(&(at_x.abs_diff(x) as f32).hypot(at_y.abs_diff(y) as f32)) {
            image.put_pixel(at_x, at_y, Rgb([255, 0, 0]));
        }
    }
    let enlarged =
        imageops::resize(&patch, 2 * patch.width(), 2 * patch.height(), imageops::FilterType::Nearest);
    vec![image, enlarged]
}
