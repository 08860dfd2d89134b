use proptest::prelude::*;

use super::Stream;
use crate::math::Vec4;

fn written(rows: &[[u32; 4]], list: &[u32]) -> Vec<u8> {
    let mut writer = Stream::writer(0);
    writer.write_list(list);
    for &row in rows {
        writer.words(row);
        writer.end_row().unwrap();
    }
    writer.finish().unwrap()
}

fn read(bytes: &[u8], count: usize) -> super::Checked<(Vec<[u32; 4]>, Vec<u32>)> {
    let mut reader = Stream::reader(bytes);
    let list = reader.read_list(usize::MAX)?;
    let rows = (0..count).map(|_| (reader.words([0; 4]), reader.end_row())).map(|(row, end)| end.map(|()| row));
    let rows = rows.collect::<Result<_, _>>()?;
    reader.finish().map(|_| (rows, list))
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn reads_back_what_it_wrote_and_refuses_any_less(
        rows in prop::collection::vec(prop::array::uniform4(prop_oneof![0..2_u32, any::<u32>()]), 0..20),
        list in prop::collection::vec(0..u32::MAX, 0..20),
    ) {
        let bytes = written(&rows, &list);
        prop_assert_eq!(read(&bytes, rows.len()), Ok((rows.clone(), list)));
        prop_assert!((0..bytes.len()).all(|length| read(&bytes[..length], rows.len()).is_err()));
    }
}

#[test]
fn a_repeated_field_takes_one_byte() {
    assert_eq!(written(&[[1, 2, 3, 4]; 10], &[]).len(), 1 + 17 + 9);
}

#[test]
fn a_writer_refuses_what_a_reader_would() {
    let mut writer = Stream::writer(0);
    writer.four(&mut Vec4::new(0.0, f32::INFINITY, 0.0, 0.0));
    assert!(writer.finish().is_err());
}
