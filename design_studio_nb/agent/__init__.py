"""Model access, the tool loop and stored chats. The API layer hands it its tools."""
