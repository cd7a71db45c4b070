//! Cuts an ONNX file's graph into parts that run by themselves.

use std::collections::HashSet;

use bytes::Bytes;
use prost::Message;

// Of onnx.proto, only the fields that a part needs. What is merely passed on stays encoded.
#[derive(Message)]
struct ModelProto {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: GraphProto,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    opset_import: Vec<Bytes>,
    #[prost(message, repeated, tag = "14")]
    metadata_props: Vec<Entry>,
}

#[derive(Message)]
struct Entry {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

#[derive(Message)]
struct GraphProto {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    node: Vec<Bytes>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    initializer: Vec<Bytes>,
    #[prost(message, repeated, tag = "11")]
    input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    output: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "13")]
    value_info: Vec<ValueInfo>,
}

#[derive(Message, Clone)]
struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(bytes = "bytes", tag = "2")]
    r#type: Bytes,
}

#[derive(Message)]
struct Node {
    #[prost(string, repeated, tag = "1")]
    input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    output: Vec<String>,
}

#[derive(Message)]
struct Initializer {
    #[prost(string, tag = "8")]
    name: String,
}

pub struct Graph(ModelProto);

impl Graph {
    /// None if it is no ONNX file.
    pub fn of(file: &[u8]) -> Option<Self> {
        ModelProto::decode(file).ok().map(Self)
    }

    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.0.metadata_props.iter().find(|entry| entry.key == key).map(|entry| entry.value.as_str())
    }

    /// The file of what leads from the inputs to the output. None unless the graph states the type of each.
    pub fn part(&self, inputs: &[String], output: &str) -> Option<Vec<u8>> {
        let ModelProto { ir_version, graph, opset_import, .. } = &self.0;
        let typed = |name: &str| {
            [&graph.input, &graph.output, &graph.value_info]
                .into_iter()
                .flatten()
                .find(|it| it.name == name)
                .cloned()
        };
        let (mut needed, mut nodes) = (HashSet::from([output.to_owned()]), Vec::new());
        // The format has each node after those that feed it.
        for encoded in graph.node.iter().rev() {
            let node = Node::decode(encoded.clone()).ok()?;
            if node.output.iter().any(|name| needed.contains(name) && !inputs.contains(name)) {
                needed.extend(node.input);
                nodes.insert(0, encoded.clone());
            }
        }
        let is_needed =
            |encoded: &&Bytes| Initializer::decode(&encoded[..]).is_ok_and(|it| needed.contains(&it.name));
        let graph = GraphProto {
            node: nodes,
            name: output.to_owned(),
            initializer: graph.initializer.iter().filter(is_needed).cloned().collect(),
            input: inputs.iter().map(|name| typed(name)).collect::<Option<_>>()?,
            output: vec![typed(output)?],
            value_info: Vec::new(),
        };
        let (ir_version, opset_import) = (*ir_version, opset_import.clone());
        Some(ModelProto { ir_version, graph, opset_import, metadata_props: Vec::new() }.encode_to_vec())
    }
}
