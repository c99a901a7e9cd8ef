package dev.drover.child.environment;

import dev.drover.child.isolation.Internals;
import java.util.Set;
import javax.security.auth.Subject;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * Makes the submitter Hadoop's login user, and so the user of every thread. Hadoop shares a
 * connection only among calls of the same subject, so that is kept while name and tokens are.
 */
final class Identity {
  private @Nullable UserGroupInformation user;
  private Set<Token<?>> tokens = Set.of();

  void assume(String name, Credentials credentials) {
    Set<Token<?>> wanted = Set.copyOf(credentials.getAllTokens());
    if (user == null || !user.getUserName().equals(name) || !tokens.equals(wanted)) {
      user = UserGroupInformation.createRemoteUser(name);
      tokens = wanted;
    }
    Subject subject = (Subject) Internals.read(UserGroupInformation.class, "subject", user);
    subject.getPrivateCredentials().clear();
    subject.getPublicCredentials().clear();
    user.setAuthenticationMethod(UserGroupInformation.AuthenticationMethod.SIMPLE);
    user.addCredentials(credentials);
    UserGroupInformation.setLoginUser(user);
  }
}
