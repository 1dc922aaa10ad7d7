package dev.soundcheck.verify.internal.lockstep;

import dev.soundcheck.verify.internal.term.Term;

/** A condition on a node's state that may be an invariant there. */
record Candidate(Node node, Term condition) {}
