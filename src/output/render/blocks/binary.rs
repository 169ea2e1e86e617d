//! Writes a block map as a binary file for game engines. The file is packed and little-endian.

use crate::front::levels::blocks::BlockMap;

/// The magic number, and the format's version.
pub(crate) const BLOCK_MAP_MARK: [u8; 2] = [123, 1];

/// Each string is padded with zeros to this many bytes.
const STRING_SIZE: usize = 256;

pub(crate) fn block_map_file(map: &BlockMap) -> Vec<u8> {
    let mut file = BLOCK_MAP_MARK.to_vec();
    for text in [&map.name, &map.background] {
        file.extend(text.bytes().chain(std::iter::repeat(0)).take(STRING_SIZE));
    }
    let [red, green, blue] = map.light_colour;
    file.extend(u32::from_be_bytes([u8::MAX, red, green, blue]).to_le_bytes());
    file.extend(map.light_direction.into_iter().flat_map(f32::to_le_bytes));
    file.extend([map.layer_count(), map.width, map.height]);
    file.extend(map.blocks.iter().map(|block| block.0));
    file
}
