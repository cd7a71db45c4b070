use super::Rect;

/// A control, as its application describes it.
#[derive(Debug, Clone, PartialEq)]
pub struct Declared {
    /// `link`, `button`, `field`, `select`, `checkbox` or `radio`.
    pub role: String,
    /// Its label, its caption and its tooltip, as far as it has them.
    pub names: Vec<String>,
    pub bounds: Rect,
}
