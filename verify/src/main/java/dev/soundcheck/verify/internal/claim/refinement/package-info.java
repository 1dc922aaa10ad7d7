/** The order in which the ways of proving and refuting a pair of functions are tried. */
@NullMarked
package dev.soundcheck.verify.internal.claim.refinement;

import org.jspecify.annotations.NullMarked;
