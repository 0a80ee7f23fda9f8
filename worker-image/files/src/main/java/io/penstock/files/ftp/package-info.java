/** FTP, and FTPS through AUTH TLS. */
@NullMarked
package io.penstock.files.ftp;

import org.jspecify.annotations.NullMarked;
