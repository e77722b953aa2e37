"""The bounds on what one request may ask for. Each is also a setting."""

from pydantic import BaseModel, Field

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB


class Limits(BaseModel):
    max_requests: int = Field(256, ge=4)
    max_waiting_requests: int = Field(256, ge=0)
    body_timeout_seconds: float = Field(60, gt=0, le=3600)
    max_body_bytes: int = Field(16 * MIB, ge=KIB)
    max_json_depth: int = Field(64, ge=8, le=200)
    max_json_values: int = Field(100_000, ge=1000)
    max_batch_calls: int = Field(128, ge=1)
    batch_timeout_seconds: float = Field(300, gt=0)
    # The ceilings on these two keep a row within what a Postgres index entry can hold.
    max_id_length: int = Field(200, ge=8, le=256)
    max_path_bytes: int = Field(1024, ge=16, le=2048)
    max_upload_bytes: int = Field(32 * MIB, ge=1, le=512 * MIB)
    max_archive_bytes: int = Field(GIB, ge=1)
    max_archive_files: int = Field(100_000, ge=1)
    max_link_seconds: int = Field(7 * 24 * 3600, ge=1, le=365 * 24 * 3600)
    default_quota_bytes: int = Field(GIB, ge=0)
    default_quota_files: int = Field(100_000, ge=0)
    max_listed_effects: int = Field(1000, ge=1)
    blob_cache_bytes: int = Field(256 * MIB, ge=0)
    approval_seconds: float = Field(24 * 3600, gt=0, le=365 * 24 * 3600)
    max_held_bytes: int = Field(256 * MIB, ge=KIB)
    audit_payload_bytes: int = Field(16 * KIB, ge=512)
    max_outbound_bytes: int = Field(8 * MIB, ge=KIB, le=256 * MIB)
    max_outbound_calls: int = Field(64, ge=1)
    provider_list_seconds: float = Field(20, gt=0)
    provider_idle_seconds: float = Field(1800, gt=0, le=30 * 24 * 3600)
    script_workers: int = Field(8, ge=2)
    script_memory_bytes: int = Field(512 * MIB, ge=16 * MIB)
    script_cpu_seconds: int = Field(30, ge=1)
    shell_processes: int = Field(256, ge=8)
    shell_disk_bytes: int = Field(512 * MIB, ge=MIB)
    shell_disk_files: int = Field(200_000, ge=100)
    shell_output_bytes: int = Field(10 * MIB, ge=KIB)
    max_program_calls: int = Field(1000, ge=1)

    def cite(self, name: str) -> str:
        """A limit's value and the setting that changes it, for the message that refuses a request."""
        return f"{getattr(self, name)} (TOOLKEEP_{name.upper()})"


ANY_INSTALLATION = Limits(max_path_bytes=2048)
"""For reading paths that were stored under other settings: it allows the longest that any can."""
