"""What is made from blobs and kept beside them. It depends only on their bytes, so it never goes stale."""
