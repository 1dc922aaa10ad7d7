/** Checks a transfer function, of soundcheck or of a user, against the reference interpreter. */
@NullMarked
package dev.soundcheck.suites.internal.transfer;

import org.jspecify.annotations.NullMarked;
