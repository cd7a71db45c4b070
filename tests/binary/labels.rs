//! What is made of rollouts: labels, selections and exports.

use serde_json::{Value, json};

use crate::rig::Site;
use crate::shop::{SAVED, SAVING, Shop, counts};
use crate::stand_in::{Model, pictures};

fn said(row: &Value, column: &str) -> String {
    row[column].as_array().unwrap().last().unwrap()["content"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_failure_gets_more_rollouts_and_forks_from_the_one_that_passes() {
    let shop = Shop::new();
    let task = |number| {
        shop.home.file(
            &format!("{number}.yaml"),
            format!("isolated: true\ndo: [click: Notes]\nvalidate: [page: opened === {number}]"),
        )
    };
    let ended = shop.collect(&[&task(1), &task(2)], &["-n", "1", "--extra", "5"]);
    // The agent prefers the same link in both tasks, so it fails just one. Only that one's count is up.
    assert_eq!(
        (counts(&ended, ["rollouts"]), &ended.json["rates"][0]["pass_at_k"]["value"]),
        ([7], &json!(0.5))
    );
    let pairs = shop.export("trl-dpo", &[]);
    let fork =
        pairs.iter().find(|pair| pair["source"] == "fork").unwrap_or_else(|| panic!("{}", ended.progress));
    let height = |column| {
        said(fork, column).split("y=").nth(1).unwrap().split(')').next().unwrap().parse::<u32>().unwrap()
    };
    assert_eq!(height("chosen") > height("rejected"), fork["task"] == "2", "{fork}");
    assert_eq!(ended.json["tasks"][fork["task"].as_str().unwrap()]["rollouts"], 6);
}

#[test]
fn exports_leave_out_failures_duplicates_wasted_steps_and_secrets() {
    let page = "<label>Password <input type=password id=word></label><p><a onclick='' style='color: blue'>Help</a>
        <p><button onclick='this.innerText = `Welcome <image>`'>Enter</button><button>Leave</button><div style='height: 1500px'></div>";
    let shop = Shop { site: Site::new(page, ""), ..Shop::new() };
    let steps = "do:\n  - Type \"tide-and-time\" into Password\n  - click: { name: Absent, optional: true }\n  - click: Enter\n";
    let good = shop.home.file("good.yaml", [steps, "validate: [see: Welcome]"].concat());
    let other = shop.home.file("other.yaml", "do: [click: Enter]\nvalidate: [see: Welcome]");
    let bad = shop.home.file("bad.yaml", "do: [click: Help, click: Enter]\nvalidate: [see: Welcome]");
    assert_eq!(counts(&shop.collect(&[&good, &other, &bad], &["-n", "2"]), ["passed", "failed"]), [4, 2]);
    assert_eq!(shop.record("bad/0001")["marks"][0]["is"], "wrong");

    let rows = shop.export("trl-sft", &[]);
    let of = |task: &str| {
        rows.iter().filter(|row| row["task"] == task).map(|row| said(row, "messages")).collect::<Vec<_>>()
    };
    assert_eq!([of("good").len(), of("other").len(), of("bad").len()], [3, 2, 0], "{:#?}", of("good"));
    assert!(
        of("good")[0].contains("pyautogui.write(message='{password}')")
            && of("good")[2].contains("terminate(status='success')")
    );
    assert!(rows.iter().all(|row| {
        std::path::Path::new(&shop.path("trl-sft")).join(row["images"][0].as_str().unwrap()).is_file()
    }));
    let tested = std::fs::read_to_string(shop.path("trl-sft/test.jsonl")).unwrap();
    assert_ne!(tested.contains(r#""task":"good""#), tested.contains(r#""task":"other""#));

    let episodes = shop.export("agentnet", &[]);
    let failure = episodes.iter().find(|episode| episode["task"] == "bad").unwrap();
    assert_eq!((episodes.len(), &failure["task_completed"]), (3, &json!(false)));
    assert!(failure["traj"][0]["value"]["code"].as_str().unwrap().starts_with("pyautogui.click(x=0.0"));
    for row in shop.export("llama-factory", &[]) {
        assert_eq!(row["conversations"].to_string().matches("<image>").count(), 1);
    }
    let pairs = shop.export("grounding", &["--coordinates", "thousandths"]);
    assert!(pairs.iter().any(|pair| pair["instruction"] == "Leave" && pair["source"] == "page"));
    shop.export("atif", &[]);
    shop.export("trl-sft", &["--parquet"]);
    std::fs::remove_file(good).unwrap();
    shop.home.holds_nowhere("tide-and-time");
    shop.home
        .json(&["export", &shop.path("out"), "--format", "atif", "--out", &shop.path("atif")])
        .is("error", "is in use");
}

#[test]
fn a_model_judges_reflects_and_selects_without_the_validator_s_outcome() {
    let model = Model::replying(|request| match request {
        _ if request.contains("You judge whether") => json!({ "reason": "It shows.", "success": true }),
        _ if request.contains("You write the reasoning") => {
            json!({ "observation": "A form.", "thought": "Go on.", "action": "Act." })
        }
        _ if request.contains("You review one step") => {
            json!({ "reflection": "It changed.", "correct": !request.contains("Steps taken: none"), "redundant": false })
        }
        _ if request.contains("You sum up") => json!({
            "actual_task": "Save.", "natural_language_task": "Please save.", "alignment_score": 99, "efficiency_score": 8, "task_difficulty": 1,
        }),
        _ => json!({ "reason": "Shorter.", "choice": 2 }),
    });
    let shop = Shop::new();
    let (judged, validated) =
        (shop.home.file("judged.yaml", SAVING), shop.home.file("validated.yaml", [SAVING, SAVED].concat()));
    let options = ["-n", "1", "--best-of", "2", "--model", "openai:stand-in", "--model-url", &model.0.url];
    let ended = shop.collect(&[&judged, &validated], &options);
    assert_eq!(counts(&ended, ["passed", "judged_by_a_model"]), [4, 2]);
    assert_eq!(ended.json["best_of"], json!({ "draws": 2, "first": 2, "selected": 2, "any": 2 }));
    let record = shop.record("judged/0001");
    assert_eq!([&record["judge"], &record["reflection"]["written_by"]], ["openai:stand-in"; 2]);
    assert_eq!(record["reflection"]["summary"]["alignment_score"], 10);
    let requests = model.0.posts();
    assert!(requests.iter().all(|request| !request.contains("validator")));
    assert_eq!(
        pictures(requests.iter().find(|request| request.contains("You judge whether")).unwrap()).len(),
        3
    );

    let rows = shop.export("trl-sft", &["--best"]);
    assert!(
        rows.len() == 4 && rows.iter().all(|row| row["rollout"].as_str().unwrap().ends_with("0001-1")),
        "{rows:#?}"
    );
    assert!(said(&rows[0], "messages").starts_with("Observation: A form.\nThought: Go on."));
    assert!(
        std::fs::read_to_string(shop.path("trl-sft--best/README.md"))
            .unwrap()
            .contains("model-written, after the run, by openai:stand-in")
    );
    assert_eq!(counts(&shop.collect(&[&judged, &validated], &options), ["collected"]), [0]);
    assert_eq!(model.0.posts().len(), requests.len());
}
