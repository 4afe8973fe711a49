package dev.queueworkers.dispatcher;

/** The message attribute in which a dead letter says why it failed. */
public final class ErrorAttribute {
    /** The attribute's name. */
    public static final String NAME = "queueworkers.error";

    private ErrorAttribute() {}
}
