//! Lists what a run weighed at each step: `cargo run --example read_run tests/fixtures/formats/1/run`

use handeye::trajectory::Trajectory;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let run = Trajectory::read(std::env::args().nth(1).ok_or("give a run's folder")?)?;
    for step in &run.steps {
        println!("step {}", step.number);
        for (index, candidate) in step.candidates.iter().enumerate() {
            let mark = if step.taken == Some(index) { "taken" } else { "" };
            println!("  {mark:5} {:.2} {}", candidate.trust, candidate.summary);
        }
    }
    run.ending.iter().for_each(|ending| println!("{}: {}", ending.status, ending.reason));
    Ok(())
}
