//! JSON schemas as servers need them.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// The schema of an object with just these keys, as every provider's strict mode takes it.
pub fn object_schema(keys: &[(&str, Value)]) -> Value {
    let required: Vec<&str> = keys.iter().map(|(key, _)| *key).collect();
    let properties: Value = keys.iter().cloned().collect();
    serde_json::json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

const UNKNOWN_TO_CLAUDE: [&str; 9] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "maxItems",
    "uniqueItems",
];

/// The schema without the keywords that Anthropic rejects.
pub fn for_claude(mut schema: Value) -> Value {
    simplify(&mut schema);
    schema
}

fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| {
        !UNKNOWN_TO_CLAUDE.contains(&keyword.as_str()) && (keyword != "minItems" || value.as_u64() <= Some(1))
    });
    if let Some(choices) = keywords.remove("oneOf") {
        keywords.insert("anyOf".into(), choices);
    }
    if keywords.contains_key("properties") || keywords.get("type").is_some_and(|kind| kind == "object") {
        keywords.insert("additionalProperties".into(), false.into());
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().for_each(simplify);
            }
            ("anyOf" | "allOf", Value::Array(choices)) => choices.iter_mut().for_each(simplify),
            ("items", items) => simplify(items),
            _ => {}
        }
    }
}

/// Writes each schema's `properties` in the order of its `required`. A model writes its fields in the
/// schema's order, and `Value` sorts by name, which would put an `action` before its `thought`.
pub fn ordered_json(value: &Value) -> String {
    // Writing a `Value` to memory cannot fail.
    serde_json::to_string(&Ordered::new(value)).unwrap_or_default()
}

struct Ordered<'a> {
    value: &'a Value,
    order: &'a [Value],
}

impl<'a> Ordered<'a> {
    fn new(value: &'a Value) -> Self {
        Self { value, order: &[] }
    }
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Array(items) => out.collect_seq(items.iter().map(Ordered::new)),
            Value::Object(fields) => {
                let required = self.value["required"].as_array().map_or(&[][..], Vec::as_slice);
                let mut fields: Vec<_> = fields.iter().collect();
                let place = |name: &str| self.order.iter().position(|listed| listed == name);
                fields.sort_by_key(|(name, _)| place(name).unwrap_or(usize::MAX));
                out.collect_map(fields.into_iter().map(|(name, value)| {
                    (name, Ordered { value, order: if name == "properties" { required } else { &[] } })
                }))
            }
            plain => plain.serialize(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn keywords_go_and_properties_of_the_same_name_stay() {
        let schema = json!({"type": "object", "properties": {
            "minimum": {"type": "integer", "minimum": 0},
            "few": {"minItems": 1, "maxItems": 3, "items": {"oneOf": [{"type": "object"}, {"maxLength": 4}]}},
            "many": {"minItems": 2},
        }});
        let expected = json!({"type": "object", "additionalProperties": false, "properties": {
            "minimum": {"type": "integer"},
            "few": {"minItems": 1,
                "items": {"anyOf": [{"type": "object", "additionalProperties": false}, {}]}},
            "many": {},
        }});
        assert_eq!(for_claude(schema), expected);
    }

    #[test]
    fn properties_are_written_in_the_order_of_required() {
        let schema = json!([{"properties": {"act": 1, "extra": 2, "why": 3}, "required": ["why", "act"]}]);
        let expected = r#"[{"properties":{"why":3,"act":1,"extra":2},"required":["why","act"]}]"#;
        assert_eq!(ordered_json(&schema), expected);
    }
}
