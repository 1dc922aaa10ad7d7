/** IEEE 754 binary arithmetic in any format, and the text of its values. */
@NullMarked
package dev.soundcheck.softfloat.internal;

import org.jspecify.annotations.NullMarked;
