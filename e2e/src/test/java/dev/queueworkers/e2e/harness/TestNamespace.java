package dev.queueworkers.e2e.harness;

import dev.queueworkers.api.QueueWorkerSet;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * A fresh namespace for each test, or in a static field for a whole class; register it with {@code @RegisterExtension}.
 * Afterwards it is deleted with the queues of its sets. When a test fails, what is in it is printed.
 */
public final class TestNamespace implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    public static final String POD_SECURITY = "pod-security.kubernetes.io/enforce";

    private final String prefix;
    private final String podSecurity;
    private String name;
    private boolean shared;

    private TestNamespace(String purpose, String podSecurity) {
        this.prefix = "e2e-" + purpose + "-";
        this.podSecurity = podSecurity;
    }

    /** @param purpose one word that no other test class uses */
    public static TestNamespace of(String purpose) {
        return new TestNamespace(purpose, "privileged");
    }

    /** Enforces the restricted Pod Security level, which rules out a {@link JobLog}. */
    public static TestNamespace restricted(String purpose) {
        return new TestNamespace(purpose, "restricted");
    }

    public String name() {
        return name;
    }

    /** The example HTTP set, able to run here, with the default suffix and a quick scale-down. */
    public Manifest httpSet() {
        return runnable(Manifest.example("http/shop.yaml").withSpec("suffix: null"))
                .withApplication("image: " + Settings.exampleImage());
    }

    /** Gives the set's runtime fake credentials, and spares the test the default wait before pods go. */
    public Manifest runnable(Manifest set) {
        return set.withSpec("worker: {runtime: {image: %s}}".formatted(Settings.runtimeImage()))
                .withSpec("""
                scaling: {scaleDownDelaySeconds: 5}
                worker:
                  runtime:
                    env:
                      - {name: AWS_ACCESS_KEY_ID, value: test}
                      - {name: AWS_SECRET_ACCESS_KEY, value: test}
                      - {name: AWS_EC2_METADATA_DISABLED, value: "true"}
                """);
    }

    public JobLog startJobLog() {
        return new JobLog(name);
    }

    public AppliedSet apply(Manifest set) {
        Cluster.kubectl(set.json(), "apply", "--namespace", name, "-f", "-");
        return new AppliedSet(name, set.name());
    }

    /** A queue that no set creates. It goes with the namespace. */
    public Queue createQueue(String sqsName, Map<QueueAttributeName, String> attributes) {
        return Queue.create(sqsName, attributes, "test/" + name + "/");
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        shared = true;
        create();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (!shared) {
            create();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        finish(context, !shared);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        finish(context, true);
    }

    /** For use outside a test. */
    public TestNamespace create() {
        // A run that was interrupted leaves its queues behind.
        Queue.deleteOwnedBy(prefix);
        var namespace = new NamespaceBuilder()
                .withNewMetadata()
                .withGenerateName(prefix)
                .addToLabels(POD_SECURITY, podSecurity)
                .endMetadata()
                .build();
        name = Cluster.CLIENT.resource(namespace).create().getMetadata().getName();
        Cluster.eventually("the namespace can run pods")
                .until(() -> Cluster.CLIENT
                                .serviceAccounts()
                                .inNamespace(name)
                                .withName("default")
                                .get()
                        != null);
        return this;
    }

    private void finish(ExtensionContext context, boolean delete) {
        try {
            if (context.getExecutionException().isPresent()) {
                System.err.println(context.getExecutionException().get() + "\n" + Diagnostics.of(name));
            }
        } finally {
            if (delete) {
                delete();
            }
        }
    }

    public void delete() {
        // The sets go first, or the operator would create their queues again.
        Cluster.CLIENT
                .resources(QueueWorkerSet.class)
                .inNamespace(name)
                .withTimeout(1, TimeUnit.MINUTES)
                .delete();
        Cluster.CLIENT.namespaces().withName(name).delete();
        Queue.deleteOwnedBy(name + "/");
    }
}
