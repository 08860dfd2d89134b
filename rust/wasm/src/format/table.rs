//! Tables of numbers. A row gives only the columns in which it differs from the row before, or the first from zeros.

use clatter_core::cache::{Checked, Invalid, require};
use serde::{Deserialize, Serialize};

use super::columns::Column;

/// A column's number and its new value, in the shortest form that holds that exactly, or else the end of a row.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Cell {
    End,
    Whole(u8, u32),
    Single(u8, f32),
    Double(u8, f64),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Table(Vec<Cell>);

impl Cell {
    #[inline]
    fn new(column: u8, value: f64) -> Self {
        if value.is_nan() {
            // Hosts differ in which NaN they make.
            Self::Single(column, f32::NAN)
        } else if f64::from(value as u32).to_bits() == value.to_bits() {
            Self::Whole(column, value as u32)
        } else if f64::from(value as f32) == value {
            Self::Single(column, value as f32)
        } else {
            Self::Double(column, value)
        }
    }
}

impl Table {
    /// A table with a row for each of the `slots` of some records, which lie one after another with `length` cells each.
    #[inline(never)]
    pub fn of(columns: &[Column], records: &[f64], length: usize, slots: &[u32]) -> Self {
        let (mut cells, blank) = (Vec::new(), vec![0.0_f64; length]);
        let mut previous = &blank[..];
        for &slot in slots {
            let record = &records[slot as usize * length..][..length];
            for (number, column) in columns.iter().enumerate() {
                let (value, last) = (record[column.cell()], previous[column.cell()]);
                if value.to_bits() != last.to_bits() && !(value.is_nan() && last.is_nan()) {
                    cells.push(Cell::new(number as u8, value));
                }
            }
            cells.push(Cell::End);
            previous = record;
        }
        Self(cells)
    }

    pub fn row_count(&self) -> usize {
        self.0.iter().filter(|cell| matches!(cell, Cell::End)).count()
    }

    /// Visits each row as a record of `length` cells, unless it has a value that its column does not allow.
    #[inline(never)]
    pub fn read(&self, columns: &[Column], length: usize, visit: &mut dyn FnMut(&[f64]) -> Checked) -> Checked {
        let (mut record, mut is_first) = (vec![0.0; length], true);
        for &cell in &self.0 {
            let (number, value) = match cell {
                Cell::Whole(number, value) => (number, value.into()),
                Cell::Single(number, value) => (number, value.into()),
                Cell::Double(number, value) => (number, value),
                Cell::End => {
                    require(!std::mem::take(&mut is_first) || Column::all_allow(columns, &record))?;
                    visit(&record)?;
                    continue;
                }
            };
            let column = columns.get(usize::from(number)).ok_or(Invalid)?;
            require(column.allows(value))?;
            record[column.cell()] = value;
        }
        require(matches!(self.0.last(), None | Some(Cell::End)))
    }
}
