package dev.soundcheck.llvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where the parts of a function lie in its text. It is gathered only to report or to edit. */
final class SourceSpans {
  /** The text from {@code start} up to {@code end}. */
  record Span(int start, int end) {}

  /** Where one instruction lies. */
  static final class Place {
    final List<Span> operands = new ArrayList<>();
    final List<Span> labels = new ArrayList<>();

    /** The debug records and other dropped statements just before it. */
    final List<Span> before = new ArrayList<>();

    /** The name, or else the keyword. */
    Span head = new Span(0, 0);

    /** From the keyword up to the attachments. */
    Span operation = new Span(0, 0);

    int end;
  }

  final List<Place> places = new ArrayList<>();

  /** How the function spells struct types and constants, which the IR holds as plain fields. */
  final Map<String, String> structs = new HashMap<>();

  /** Whether quoted numbers are kept apart from plain ones: see {@link LocalNames}. */
  boolean apart;

  Span header = new Span(0, 0);
  Place current = new Place();
}
