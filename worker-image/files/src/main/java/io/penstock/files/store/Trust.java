package io.penstock.files.store;

import io.penstock.engine.Certificates;
import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom a TLS client believes. */
public final class Trust {
  private Trust() {}

  /** For some PEM certificates, or with null the JVM's trust store. */
  public static TrustManager[] managers(@Nullable String pem) throws Refused {
    try {
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(pem == null ? null : Certificates.trustStore(pem));
      return factory.getTrustManagers();
    } catch (IOException | GeneralSecurityException e) {
      throw new Refused(String.valueOf(e.getMessage()));
    }
  }
}
