/** Where in a function a statement applies, and whether it makes sense there. */
@NullMarked
package dev.soundcheck.verify.internal.claim.value.scope;

import org.jspecify.annotations.NullMarked;
