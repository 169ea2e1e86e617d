//! The form of a story's tags, as Inky's web export reads them: `KEY: value`, or a bare word.

/// The keys of the tags that name a picture or a sound.
pub(crate) const MEDIA_KEYS: [&str; 4] = ["image", "background", "audio", "audioloop"];

/// Gives a tag's key in lower case, and its value. A tag with no colon is all key.
pub(crate) fn split_tag(tag: &str) -> (String, &str) {
    let (key, value) = tag.split_once(':').unwrap_or((tag, ""));
    (key.trim().to_lowercase(), value.trim())
}

/// The address of a file that a tag names. A path from Windows works too.
pub(crate) fn media_address(value: &str) -> String {
    value.replace('\\', "/")
}
