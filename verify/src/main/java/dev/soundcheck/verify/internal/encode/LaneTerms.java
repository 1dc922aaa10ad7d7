package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.verify.internal.term.Term;

/** One integer or float of a value. Where {@code poison} holds, {@code bits} mean nothing. */
public record LaneTerms(Term bits, Term poison) {}
