//! Cuts an ONNX file's graph into parts that run by themselves.

use std::collections::HashSet;

use bytes::Bytes;
use prost::Message;

use super::proto::{GraphProto, ModelProto, NodeProto, TensorProto};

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
        let graph = graph.as_ref()?;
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
            let node = NodeProto::decode(encoded.clone()).ok()?;
            if node.output.iter().any(|name| needed.contains(name) && !inputs.contains(name)) {
                needed.extend(node.input);
                nodes.insert(0, encoded.clone());
            }
        }
        let is_needed = |encoded: &&Bytes| {
            TensorProto::decode(Bytes::clone(encoded)).is_ok_and(|it| needed.contains(&it.name))
        };
        let graph = GraphProto {
            node: nodes,
            name: output.to_owned(),
            initializer: graph.initializer.iter().filter(is_needed).cloned().collect(),
            input: inputs.iter().map(|name| typed(name)).collect::<Option<_>>()?,
            output: vec![typed(output)?],
            value_info: Vec::new(),
        };
        let (ir_version, opset_import) = (*ir_version, opset_import.clone());
        Some(
            ModelProto { ir_version, graph: Some(graph), opset_import, metadata_props: Vec::new() }
                .encode_to_vec(),
        )
    }
}
