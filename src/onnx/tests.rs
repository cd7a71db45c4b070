use super::*;

/// Element types, as onnx.proto numbers them.
const FLOATS: u8 = 1;
const BOOLEANS: u8 = 9;

/// A length-delimited Protocol Buffers field.
fn field(number: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    assert!(body.len() < 128, "the length must fit in one byte");
    [&[number << 3 | 2, body.len() as u8], body.as_slice()].concat()
}

/// An ONNX file that applies `operator` to the floats `x`, with the metadata `operator`.
fn one_operator(operator: &str, output: &str) -> Vec<u8> {
    one_operator_giving(FLOATS, operator, output)
}

fn one_operator_giving(element_type: u8, operator: &str, output: &str) -> Vec<u8> {
    let (operator, output) = (operator.as_bytes(), output.as_bytes());
    let (ir_version, opset) = ([0x08, 8], field(8, &[&[0x10, 17]]));
    let [floats, given] = [FLOATS, element_type].map(|of| field(2, &[&field(1, &[&[0x08, of]])]));
    let node = field(1, &[&field(1, &[b"x"]), &field(2, &[output]), &field(4, &[operator])]);
    let (input, output) =
        (field(11, &[&field(1, &[b"x"]), &floats]), field(12, &[&field(1, &[output]), &given]));
    let graph = field(7, &[&node, &field(2, &[b"test"]), &input, &output]);
    [ir_version.to_vec(), opset, graph, field(14, &[&field(1, &[b"operator"]), &field(2, &[operator])])]
        .concat()
}

fn load(replacement: Option<&[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    replacement.inspect(|bytes| std::fs::write(folder.path().join("sign.onnx"), bytes).unwrap());
    let runtime = Runtime { models: Some(folder.path().into()), ..Runtime::for_tests() };
    runtime.load(&Weights { file: "sign.onnx", built_in: one_operator("Neg", "y").leak() })
}

fn run(model: &Model, input: &str, shape: &[Option<usize>]) -> Result<Vec<f32>> {
    Ok(model.run(vec![(input, Tensor::floats(&[1, 2], vec![1.0, -2.0]))])?.take("y", shape)?.values)
}

#[test]
fn a_file_in_the_models_folder_replaces_the_built_in_model() {
    let (built_in, swapped) = (load(None).unwrap(), load(Some(&one_operator("Abs", "y"))).unwrap());
    assert_eq!(run(&built_in, "x", &[None, Some(2)]).unwrap(), [-1.0, 2.0]);
    assert_eq!(run(&swapped, "x", &[None, Some(2)]).unwrap(), [1.0, 2.0]);
    assert_eq!(swapped.metadata("operator").unwrap(), "Abs");
}

#[test]
fn a_model_that_does_not_fit_points_to_its_card() {
    let model = load(Some(&one_operator("Abs", "y"))).unwrap();
    let renamed = load(Some(&one_operator("Abs", "z"))).unwrap();
    let retyped = load(Some(&one_operator_giving(BOOLEANS, "IsNaN", "y"))).unwrap();
    for (error, fault) in [
        (load(Some(b"not a model")).err(), "does not load"),
        (load(Some(b"")).err(), "does not load"),
        (run(&model, "pixels", &[None, None]).err(), "pixels"),
        (run(&model, "x", &[None]).err(), "[1, 2], not [any]"),
        (run(&model, "x", &[None, Some(3)]).err(), "[1, 2], not [any, 3]"),
        (run(&renamed, "x", &[None, None]).err(), "no float output `y`"),
        (run(&retyped, "x", &[None, None]).err(), "no float output `y`"),
        (model.metadata("alphabet").err(), "no metadata `alphabet`"),
    ] {
        let error = error.expect(fault);
        assert!(error.problem().contains(fault) && error.mend().contains("models/sign.md"), "{error}");
    }
}

#[test]
fn a_named_device_is_had_or_refused() {
    let runtime = Runtime::for_tests();
    assert_eq!(runtime.provider(), "cpu");
    let foreign = if cfg!(windows) { "coreml" } else { "directml" };
    let error = Engine::new(runtime.library(), foreign.parse().unwrap()).err().unwrap();
    assert!(error.problem().contains(&format!("`{foreign}` cannot be had")), "{error}");
    assert!("gpu".parse::<Device>().is_err());
}

#[test]
fn auto_moves_a_model_to_the_cpu_and_says_so() {
    let mut engine = Engine::new(Runtime::for_tests().library(), Device::Auto).unwrap();
    engine.provider = if cfg!(windows) { Device::CoreMl } else { Device::DirectMl };
    engine.falls_back = true;
    let (engine, origin) = (Arc::new(engine), Origin { file: "sign.onnx", path: None });
    let model = Model::new(&engine, origin, one_operator("Neg", "y").into(), Use::Often).unwrap();
    assert_eq!(run(&model, "x", &[None, None]).unwrap(), [-1.0, 2.0]);
    assert_eq!(engine.providers_used(), "cpu");
}

#[test]
fn the_cap_on_threads_is_a_positive_number() {
    assert_eq!(engine::threads(Some("1")).unwrap(), 1);
    assert!(engine::threads(Some("0")).is_err() && engine::threads(Some("many")).is_err());
}
