"""The score sheet: a deal as a person would type it at the table."""

from cardaudit.formats.sheet.writer import dump as dump
