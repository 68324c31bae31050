"""What XML files say: MyBatis statements and Spring's beans."""
