package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.verify.internal.term.Term;

/** A condition on a node's state that may be an invariant there. */
record CandidateInvariant(ProductNode node, Term condition) {}
