/** Real servers for files, each with a scratch folder for a test. */
@NullMarked
package io.penstock.testing.stores;

import org.jspecify.annotations.NullMarked;
