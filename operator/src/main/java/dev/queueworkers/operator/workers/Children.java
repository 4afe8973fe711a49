package dev.queueworkers.operator.workers;

import dev.queueworkers.api.Labels;
import dev.queueworkers.api.QueueWorkerSet;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;

/** The metadata of the objects that a set owns. */
final class Children {
    private Children() {}

    /** The set's own labels are left off, or a GitOps tool would take the child for one of its own and prune it. */
    static ObjectMetaBuilder metadata(QueueWorkerSet set, String name) {
        ObjectMeta owner = set.getMetadata();
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(owner.getNamespace())
                .addToLabels(Labels.SET, owner.getName())
                .addToLabels("app.kubernetes.io/managed-by", "queue-worker-operator")
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion(set.getApiVersion())
                        .withKind(set.getKind())
                        .withName(owner.getName())
                        .withUid(owner.getUid())
                        .withController(true)
                        .withBlockOwnerDeletion(true)
                        .build());
    }
}
